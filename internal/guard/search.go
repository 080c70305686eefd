package guard

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

const maxSearchGlobs = 64

// forbiddenSearch finds a glob that names what a check keeps from being read.
// One that merely covers it, such as * or *.json, passes as a search with no glob does.
func (a *Analysis) forbiddenSearch(check lesson.Check) string {
	if !forbids(check, lesson.Read) {
		return ""
	}
	for _, search := range a.searches {
		folder := a.place(search.Folder, a.dir)
		if folder.plain || folder.missing {
			continue
		}
		chosen, leftOut := globsOf(search)
		for _, glob := range chosen {
			for _, f := range a.namedBy(glob, folder, check.Paths) {
				if f.protectedBy(check) && !f.matchesAny(leftOut) && f.isWithin(a.folders) {
					return "it reads " + display(glob) + " in a search"
				}
			}
		}
	}
	return ""
}

// globsOf spells out each {a,b}.
func globsOf(search tool.Search) (chosen, leftOut []string) {
	globs := slices.Clone(search.Globs)
	for i := 0; i < len(globs); i++ {
		if i == maxSearchGlobs {
			return nil, nil
		}
		front, rest, closed := strings.Cut(globs[i], "}")
		if open := strings.LastIndexByte(front, '{'); closed && open >= 0 {
			for _, choice := range strings.SplitN(front[open+1:], ",", maxSearchGlobs) {
				globs = append(globs, front[:open]+choice+rest)
			}
		} else if glob, negated := strings.CutPrefix(globs[i], "!"); negated {
			leftOut = append(leftOut, glob)
		} else if strings.Trim(glob, "*?./") != "" {
			chosen = append(chosen, glob)
		}
	}
	return chosen, leftOut
}

// namedBy returns the files that a glob spells out: itself, read as a name, and
// those among the patterns whose name it gives, or starts to.
func (a *Analysis) namedBy(glob string, folder file, patterns []string) (named []file) {
	// A glob chooses files, so a folder of that name is not read.
	add := func(f file) {
		if info, err := os.Stat(f.Path); err != nil || !info.IsDir() {
			f.plain = true
			named = append(named, f)
		}
	}
	dir, name := path.Split(strings.ReplaceAll(glob, "**/", ""))
	add(a.place(path.Join(".", dir, name), folder.Path))
	for _, pattern := range patterns {
		base := strings.TrimRight(path.Base(pattern), "*")
		whole := strings.Trim(name, "*") == base
		if !whole && strings.IndexAny(name, "*?[") < len("abc") || !doublestar.MatchUnvalidated(name, base) {
			continue
		}
		if f := a.place(path.Join(".", dir, base), folder.Path); f.plain || whole && path.Ext(base) != "" {
			add(f)
		}
		f := a.place(filepath.FromSlash(strings.TrimPrefix(pattern, "/")), a.roots[0])
		if _, below := within(folder.Path, f.Path); dir == "" && below && f.plain {
			add(f)
		}
	}
	return named
}
