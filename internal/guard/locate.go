package guard

import (
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

const maxGlobMatches = 200

// file is an access whose Path is absolute, with its links resolved.
type file struct {
	shell.File
	// relative is the path from the project's root, or "" outside the project.
	relative string
	// missing is set when nothing is there yet; plain, when a non-folder is.
	missing, plain bool
}

// expandGlobs replaces each pattern with the files that it matches, if any.
func expandGlobs(files []shell.File) []shell.File {
	var expanded []shell.File
	for _, f := range files {
		var matches []string
		if stars := strings.Count(f.Path, "*"); stars <= 3 && strings.ContainsAny(f.Path, "*?[") {
			matches, _ = filepath.Glob(expandHome(f.Path)) // A bad pattern is a plain name.
		}
		if len(matches) == 0 {
			expanded = append(expanded, f)
		}
		wantsHidden := strings.HasPrefix(filepath.Base(f.Path), ".")
		for _, f.Path = range matches[:min(len(matches), maxGlobMatches)] {
			if wantsHidden || !strings.HasPrefix(filepath.Base(f.Path), ".") {
				expanded = append(expanded, f)
			}
		}
	}
	return expanded
}

// locate places each access in the project. A link counts under both its names,
// unless it is being deleted, which leaves its target alone.
func locate(touched []shell.File, dir string, roots []string) []file {
	for i, root := range roots {
		roots[i] = resolveLinks(root)
	}
	var files []file
	for _, t := range touched {
		if t.Path == "" {
			continue
		}
		name := expandHome(t.Path)
		if !filepath.IsAbs(name) {
			name = filepath.Join(dir, name)
		}
		name = filepath.Clean(name)
		name = filepath.Join(resolveLinks(filepath.Dir(name)), filepath.Base(name))
		info, err := os.Lstat(name)
		f := file{File: t, missing: err != nil, plain: err == nil && info.Mode().IsRegular()}
		if f.missing && f.Access == lesson.Modify && (f.Whole || f.Removed == "") {
			f.Access = lesson.Create
		}
		if !f.missing && f.Access == lesson.Create && info.IsDir() {
			continue
		}
		files = append(files, f.at(name, roots))
		if !f.missing && info.Mode()&os.ModeSymlink != 0 && f.Access != lesson.Delete {
			files = append(files, f.at(resolveLinks(name), roots))
		}
	}
	return files
}

// at names the file from the innermost root that holds it: worktrees may nest.
func (f file) at(name string, roots []string) file {
	f.Path = name
	for _, root := range roots {
		if relative, ok := within(root, name); ok && (f.relative == "" || len(relative) < len(f.relative)) {
			f.relative = relative
		}
	}
	return f
}

func within(folder, name string) (relative string, ok bool) {
	relative, err := filepath.Rel(folder, name)
	relative = filepath.ToSlash(relative)
	return relative, folder != "" && err == nil && relative != ".." && !strings.HasPrefix(relative, "../")
}

// resolveLinks resolves the links in as much of a path as exists.
func resolveLinks(name string) string {
	if name == "" || len(name) > 4096 {
		return name
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(resolveLinks(parent), filepath.Base(name))
	}
	return name
}

func expandHome(name string) string {
	if name == "~" || strings.HasPrefix(name, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return home + name[1:]
		}
	}
	return name
}
