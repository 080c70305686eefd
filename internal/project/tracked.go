package project

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// PrivateDir is the user's own folder for a project, which no clone or pull can write to.
func (p Project) PrivateDir() (string, error) { return p.PrivatePath() }

// PrivatePath locates a file or a folder in PrivateDir.
func (p Project) PrivatePath(elements ...string) (string, error) {
	return UserPath("projects", fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.Root))), filepath.Join(elements...))
}

// Tracked lists the paths under .claude and .rlhf that git tracks: those that
// may have come from somebody else.
type Tracked []string

// Has reports whether git tracks a path, something below it, or a link or
// submodule on the way to it. Case is ignored, as some file systems do.
func (t Tracked) Has(path string) bool {
	path = strings.ToLower(path) + "/"
	return slices.ContainsFunc(t, func(tracked string) bool {
		tracked = strings.ToLower(tracked) + "/"
		return strings.HasPrefix(tracked, path) || strings.HasPrefix(path, tracked)
	})
}

// Tracked asks git only when its index has changed since the last answer.
func (p Project) Tracked() Tracked {
	index := filepath.Join(gitDirOf(p.Root), "index")
	info, err := os.Stat(index)
	if gitDirOf(p.Root) == "" || err != nil {
		return nil
	}
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano(), "\n")
	dir, dirErr := p.PrivateDir()
	cache := filepath.Join(dir, "tracked")
	saved, _ := os.ReadFile(cache) // without it git is asked
	paths, current := bytes.CutPrefix(saved, []byte(stamp))
	if !current || dirErr != nil {
		if paths, err = p.askGitForTracked(); err != nil {
			return suspected(index)
		}
		if dirErr == nil && os.MkdirAll(dir, 0o700) == nil {
			_ = atomic.WriteFile(cache, bytes.NewReader(append([]byte(stamp), paths...)))
		}
	}
	return strings.FieldsFunc(string(paths), func(r rune) bool { return r == 0 })
}

func (p Project) askGitForTracked() ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return gitCommand(ctx, p.Root, "ls-files", "-z", "--", ":(icase).claude", ":(icase).rlhf").Output()
}

// suspected stands in for a git that is missing or refuses: a path that the
// index so much as mentions counts as tracked.
func suspected(index string) (paths Tracked) {
	content, _ := os.ReadFile(index)
	content = bytes.ToLower(content)
	for _, path := range []string{".claude/memory", ".claude/rlhf.toml", ".claude/feedback-loop", ".rlhf/feedback-log.jsonl"} {
		if bytes.Contains(content, []byte(path)) || bytes.Contains(content, []byte(".claude\x00")) {
			paths = append(paths, path)
		}
	}
	return paths
}
