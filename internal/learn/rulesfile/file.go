package rulesfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host/hosts"

	"github.com/natefinch/atomic"
)

// Target names a kind of instruction file.
type Target string

// The targets that are no host's own.
const (
	Agents Target = "agents"
	Cursor Target = "cursor"
)

// Targets adds to those each host that does not read AGENTS.md.
func Targets() []Target {
	targets := []Target{Agents}
	for _, h := range hosts.All() {
		if files := h.Setup().RulesFiles; len(files) > 0 && !slices.Contains(files, agentsFile) && Target(h.Name()) != Cursor {
			targets = append(targets, Target(h.Name()))
		}
	}
	return append(targets, Cursor)
}

const (
	agentsFile   = "AGENTS.md"
	maxFileBytes = 4 << 20
	// Cursor applies a rule file only as its front matter says.
	cursorFrontMatter = "---\ndescription: Lessons from earlier feedback\nalwaysApply: true\n---\n"
)

// Path returns the target's usual file in a checkout.
func (t Target) Path(worktree string) string {
	if t == Cursor {
		return filepath.Join(worktree, ".cursor", "rules", "rlhf.mdc")
	}
	if h, err := hosts.Named(string(t)); err == nil {
		return filepath.Join(worktree, h.Setup().RulesFiles[0])
	}
	return filepath.Join(worktree, agentsFile)
}

// Edit is a change to a file, not yet made.
type Edit struct {
	path, before, after string
}

// Plan works out how the file at path gets a block, or with an empty one loses
// its own.
func Plan(target Target, path, block string) (Edit, error) {
	text, err := read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Edit{}, err
	}
	edit := Edit{path: path, before: text}
	if target == Cursor && block != "" && isEmpty(text) {
		text += cursorFrontMatter
	}
	d, err := parse(text)
	if err == nil {
		edit.after, err = d.with(block)
	}
	if err != nil {
		return Edit{}, fmt.Errorf("%s: %w", path, err)
	}
	if d.end > 0 && strings.ReplaceAll(edit.after, "\r\n", "\n") == cursorFrontMatter {
		edit.after = ""
	}
	return edit, nil
}

func read(path string) (string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", fmt.Errorf("%s is not a regular file of at most %d MiB\nname another with -o", path, maxFileBytes>>20)
	}
	data, err := os.ReadFile(path)
	text := string(data)
	if strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is UTF-16 or is not text, and agents read UTF-8\nsave it as UTF-8 and try again", path)
	}
	return text, err
}

// Changes reports whether Apply would do anything.
func (e Edit) Changes() bool { return e.before != e.after }

// Apply replaces the file in one step. It keeps its mode, and a symbolic link
// stays a link. A file that held nothing but the block is removed.
func (e Edit) Apply() error {
	if !e.Changes() {
		return nil
	}
	info, err := os.Stat(e.path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(filepath.Dir(e.path), 0o755); err != nil {
			return err
		}
		// Unlike an atomic write, this obeys the umask and follows a dangling link.
		return os.WriteFile(e.path, []byte(e.after), 0o666)
	}
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only\nmake it writable and try again", e.path)
	}
	if _, err := os.Readlink(e.path); err != nil && e.after == "" {
		return os.Remove(e.path)
	}
	target, err := filepath.EvalSymlinks(e.path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(e.after))
}
