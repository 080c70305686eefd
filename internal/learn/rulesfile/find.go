package rulesfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/project"
)

// Source is a rules file, as it applies to one project.
type Source struct {
	// Name is its path from the top of the project, or from ~.
	Name string
	// Folder is the one that it holds in, or ".". Within also has its header's limits.
	Folder string
	Within []string
	// Header is its front matter. OnRequest is set if that leaves it to the agent when the file applies.
	Header    string
	OnRequest bool
	ReadBy    []string
	Modified  time.Time
	Passages  []Passage
	Lines     []string
}

// Found is the rules files of a project.
type Found struct {
	Sources []*Source
	// Watched are the files and folders on which that depends, even if missing.
	Watched []string
	// Faults says, by name, why a file could not be read.
	Faults map[string]error
}

// audience is an agent that reads rules files.
type audience struct {
	name string
	host.Setup
}

func audiences() (all []audience) {
	for _, h := range hosts.All() {
		all = append(all, audience{h.Name(), h.Setup()})
	}
	return all
}

// NestedFolders searches a checkout for the folders that have rules of their own.
func NestedFolders(ctx context.Context, top string) (folders []string) {
	var patterns []string
	for _, a := range audiences() {
		patterns = append(patterns, a.Rules.Anywhere...)
	}
	for _, name := range filesIn(ctx, top) {
		if !MayHoldRules(name) || strings.Contains("/"+name, "/node_modules/") {
			continue
		}
		// The outermost folder wins: .claude/CLAUDE.md is not about .claude.
		owner := "."
		for folder := path.Dir(name); ; folder = path.Dir(folder) {
			if slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, strings.TrimPrefix(name, folder+"/")) }) {
				owner = folder
			}
			if folder == "." {
				break
			}
		}
		if owner != "." {
			folders = append(folders, owner)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// filesIn asks git, which knows what is ignored, or else looks at a bounded number of files.
func filesIn(ctx context.Context, top string) (names []string) {
	if listed, err := project.Git(ctx, top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*.md", "*.mdc"); err == nil {
		return strings.Split(listed, "\x00")
	}
	const most = 50_000
	_ = fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error { // what cannot be listed has no rules
		if names = append(names, name); len(names) > most {
			return fs.SkipAll
		}
		if err == nil && entry.IsDir() && name != "." && (entry.Name() == "node_modules" || entry.Name()[0] == '.' && entry.Name() != ".claude" && entry.Name() != ".cursor") {
			return fs.SkipDir
		}
		return nil
	})
	return names
}

// MayHoldRules tells by its name a file that could be a rules file, or be imported by one.
func MayHoldRules(name string) bool {
	return slices.Contains([]string{".md", ".mdc", ".markdown", ".txt", ".cursorrules"}, strings.ToLower(filepath.Ext(name)))
}

// Find reads the rules files of a checkout and of its nested folders, and the
// user's own. If rewrite is set, it says what each file is taken to hold.
func Find(top string, nested []string, rewrite func(path, text string) string) Found {
	f := finder{Found: Found{Faults: map[string]error{}}, top: top, rewrite: rewrite, known: map[string]*Source{}}
	for _, f.reader = range audiences() {
		places := f.reader.Rules
		f.search(top, ".", slices.Concat(places.Anywhere, places.Top))
		for _, folder := range nested {
			f.search(filepath.Join(top, folder), folder, places.Anywhere)
		}
		for dir := top; dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			f.search(dir, ".", places.Above)
		}
		if dir, err := host.UserFolder(f.reader.Setup); err == nil {
			f.search(dir, ".", places.User)
		}
	}
	slices.Sort(f.Watched)
	f.Watched = slices.Compact(f.Watched)
	return f.Found
}

type finder struct {
	Found
	top     string
	reader  audience
	rewrite func(path, text string) string
	known   map[string]*Source
}

func (f *finder) search(dir, folder string, patterns []string) {
	replaced := false
	for _, pattern := range patterns {
		names := []string{pattern}
		if base, _ := doublestar.SplitPattern(pattern); strings.Contains(pattern, "*") {
			f.Watched = append(f.Watched, filepath.Join(dir, base))
			names, _ = doublestar.Glob(os.DirFS(dir), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow()) // the patterns are valid
			for _, name := range names {
				f.Watched = append(f.Watched, filepath.Join(dir, path.Dir(name)))
			}
		}
		// Of its RulesFiles, a host reads the first that exists.
		alternative := slices.Contains(f.reader.RulesFiles, pattern)
		for _, name := range names {
			if !alternative || !replaced {
				replaced = f.add(filepath.Join(dir, name), folder, nil, 0) && alternative || replaced
			}
		}
	}
}

const maxImportDepth = 5

func (f *finder) add(file, folder string, importer *Source, depth int) (exists bool) {
	f.Watched = append(f.Watched, file)
	target, err := filepath.EvalSymlinks(file)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false
	}
	var text string
	if fromProject := f.inProject(file) || importer != nil && filepath.IsLocal(importer.Name) && importer.Name[0] != '~'; err == nil && fromProject && !f.mayLeadTo(target) {
		// A clone could otherwise have any file sent to a model.
		err = errors.New("it lies outside the project")
	} else if err == nil {
		text, err = read(target)
	}
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		f.Faults[f.name(file)] = errors.New(cause)
		return true
	}
	if f.rewrite != nil {
		text = f.rewrite(target, text)
	}
	text = strings.TrimPrefix(text, byteOrderMark)
	h := readHeader(text)
	within := h.within(folder)
	if importer != nil && len(h.globs) == 0 {
		within = importer.Within
	}
	key := fmt.Sprint(target, within)
	s := f.known[key]
	if s == nil {
		s = &Source{Name: f.name(file), Folder: folder, Within: within, Header: h.text}
		s.OnRequest = filepath.Ext(file) == ".mdc" && h.text != "" && !h.always && len(h.globs) == 0
		if info, err := os.Stat(target); err == nil {
			s.Modified = info.ModTime()
		}
		s.Passages, s.Lines = Passages(text)
		f.known[key], f.Sources, f.Watched = s, append(f.Sources, s), append(f.Watched, target)
	}
	if slices.Contains(s.ReadBy, f.reader.name) {
		return true
	}
	if s.ReadBy = append(s.ReadBy, f.reader.name); f.reader.RulesImports && depth < maxImportDepth {
		for _, imported := range imports(text, filepath.Dir(file)) {
			f.add(imported, folder, s, depth+1)
		}
	}
	return true
}

func (f *finder) inProject(file string) bool { return below(f.top, file) != "" }

// mayLeadTo allows a project's link or import to reach its own files, and the
// user's notes for the same agent.
func (f *finder) mayLeadTo(target string) bool {
	own, err := host.UserFolder(f.reader.Setup)
	own, _ = filepath.EvalSymlinks(own)
	return MayHoldRules(target) && (f.inProject(target) || err == nil && f.reader.Folder != "" && below(own, target) != "")
}

func (f *finder) name(file string) string {
	if name := below(f.top, file); name != "" {
		return name
	}
	if home, _ := os.UserHomeDir(); below(home, file) != "" {
		return "~/" + below(home, file)
	}
	return file
}

// below returns a file's path from a folder, or "" if it lies elsewhere.
func below(folder, file string) string {
	if name, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return ""
}

// imports returns the documents that a file names with an @, outside code.
func imports(markdown, dir string) (files []string) {
	visible, _ := prose(markdown)
	for _, line := range visible {
		for i, text := range strings.Split(line, "`") {
			for word := range strings.FieldsSeq(text) {
				name, found := strings.CutPrefix(strings.Trim(word, "*()[],;:."), "@")
				if !found || i%2 == 1 || !MayHoldRules(name) {
					continue
				}
				if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
					name = filepath.Join(home, name[2:])
				} else if !filepath.IsAbs(name) {
					name = filepath.Join(dir, name)
				}
				files = append(files, name)
			}
		}
	}
	return files
}
