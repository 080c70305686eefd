package guard

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/lesson"
)

const maxFolderEntries = 500

func (a *Analysis) forbiddenPath(check lesson.Check) string {
	for _, f := range a.files {
		if !forbids(check, f.Access) || f.matchesAny(check.Except) {
			continue
		}
		if f.protectedBy(check) {
			return "it " + f.describe()
		}
		if f.Access == lesson.Delete && !f.plain && f.holds(check) {
			return "it " + f.describe() + ", which holds " + strings.Join(check.Paths, " or ")
		}
	}
	return a.forbiddenSearch(check)
}

func forbids(check lesson.Check, access lesson.Access) bool {
	return slices.Contains(check.Access, access) || len(check.Access) == 0 && access != lesson.Read
}

func (f file) protectedBy(check lesson.Check) bool {
	means := func(pattern string) bool { return f.matches(pattern) && !f.onlyLooksLike(pattern) }
	return slices.ContainsFunc(check.Paths, means) && !f.matchesAny(check.Except)
}

func (f file) matchesAny(patterns []string) bool { return slices.ContainsFunc(patterns, f.matches) }

// matches applies a pattern as .gitignore does: to the file and each folder
// above it, at any depth unless the pattern has a slash before its end.
func (f file) matches(pattern string) bool {
	pattern, foldersOnly := strings.CutSuffix(pattern, "/")
	name, pattern := f.against(pattern)
	anchored := strings.Contains(pattern, "/")
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	if foldersOnly && f.plain {
		name = path.Dir(name)
	}
	for ; name != "" && name != "." && name != "/"; name = path.Dir(name) {
		candidate := name
		if !anchored {
			candidate = path.Base(name)
		}
		if candidate == pattern || doublestar.MatchUnvalidated(pattern, candidate) {
			return true
		}
	}
	return false
}

// against returns the file's name and the pattern, in comparable forms. A
// leading slash means the project's root for a file inside the project, unless
// the pattern spells out the file's own absolute path.
func (f file) against(pattern string) (name, comparable string) {
	full := expandHome(pattern)
	if !filepath.IsAbs(full) {
		return f.relative, pattern
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(full))
	base = filepath.ToSlash(resolveLinks(filepath.FromSlash(base)))
	name = filepath.ToSlash(f.Path)
	if f.relative != "" && full == pattern && (base == "/" || !strings.HasPrefix(name, base+"/")) {
		return f.relative, pattern
	}
	return strings.TrimPrefix(name, "/"), path.Join(base, rest)
}

// holds reports whether a folder contains anything that the check protects.
func (f file) holds(check lesson.Check) bool {
	for _, pattern := range check.Paths {
		name, pattern := f.against(pattern)
		if name != "" && strings.HasPrefix(strings.TrimPrefix(pattern, "/"), name+"/") {
			return true
		}
	}
	if f.relative == "" || toolFolder(f.relative) != "" {
		return false
	}
	seen, found := 0, false
	// A folder that cannot be read holds nothing that is known.
	_ = filepath.WalkDir(f.Path, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && (isGenerated(entry.Name()) || entry.Name() == "build") {
			return fs.SkipDir
		}
		below, _ := within(f.Path, name)
		inner := file{relative: path.Join(f.relative, below), plain: !entry.IsDir()}
		inner.Path, inner.Access, inner.Moved = name, lesson.Delete, f.Moved
		found = inner.protectedBy(check)
		if seen++; found || seen > maxFolderEntries {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
