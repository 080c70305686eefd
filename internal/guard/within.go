package guard

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/guard/shell"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Folders spells folders of the project in one way: from its root, with a
// closing slash. A glob of files stays as it is, and a leading ! leaves a
// folder out. The root itself is no limit.
func Folders(given []string) (folders []string, err error) {
	everywhere := false
	for _, name := range given {
		spelt, out := strings.CutPrefix(strings.ReplaceAll(words.OneLine(name), `\`, "/"), "!")
		folder := path.Clean("./" + strings.TrimSuffix(strings.TrimSuffix(spelt, "/**/*"), "/**"))
		isRoot := folder == "." || folder == "**"
		if isRoot && out || !filepath.IsLocal(folder) || strings.ContainsAny(folder[:1], "~!") || !doublestar.ValidatePattern(folder) {
			return nil, fmt.Errorf("%q is not a folder of the project: write one from its root, such as services/api/", name)
		}
		if !strings.HasSuffix(spelt, path.Base(folder)) || !strings.ContainsAny(folder, "*?{") || path.Ext(folder) == "" {
			folder += "/"
		}
		if out {
			folder = "!" + folder
		}
		if everywhere = everywhere || isRoot; !isRoot && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	included, excluded := lesson.SplitFolders(folders)
	for _, folder := range included {
		if slices.ContainsFunc(excluded, func(out string) bool { return strings.HasPrefix(folder, out) }) {
			return nil, fmt.Errorf("%s is also left out, so nothing would hold there: drop one of the two", folder)
		}
		if everywhere {
			folders = slices.DeleteFunc(folders, func(other string) bool { return other == folder })
		}
	}
	if len(folders) == 0 {
		return nil, nil
	}
	return folders, nil
}

func (f file) isWithin(folders []string) bool {
	included, excluded := lesson.SplitFolders(folders)
	return (len(included) == 0 || f.isIn(included)) && !f.isIn(excluded)
}

func (f file) isIn(folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		if !strings.Contains(folder, "/") {
			return f.matches(folder)
		}
		return f.matches("/" + strings.TrimSuffix(folder, "/"))
	})
}

// EditsWithin reports whether the call changes a file in some folders.
func (a *Analysis) EditsWithin(folders []string) bool { return a.inside(folders).Edits() }

// inside returns the action as a guard that is limited to some folders sees it.
func (a *Analysis) inside(folders []string) *Analysis {
	if len(folders) == 0 {
		return a
	}
	limited := *a
	limited.folders = folders
	limited.files = slices.DeleteFunc(slices.Clone(a.files), func(f file) bool { return !f.isWithin(folders) })
	limited.elsewhere = func(run shell.Run) bool { return !a.concerns(run) || run.Dir == "" || !a.runsWithin(run, folders) }
	return &limited
}

// runsWithin counts a run that works in one of the folders or is given a path in
// one, unless it works in a folder that is left out or is given only paths there.
func (a *Analysis) runsWithin(run shell.Run, folders []string) bool {
	included, excluded := lesson.SplitFolders(folders)
	dir := a.workingFolder(run)
	inside := len(included) == 0 || dir.isIn(included) || slices.ContainsFunc(included, dir.mayHold)
	kept, left := false, false
	for _, arg := range run.Args {
		if _, value, isFlag := strings.Cut(arg, "="); isFlag {
			arg = value
		}
		if arg == "" || arg[0] == '-' {
			continue
		}
		given := a.place(arg, run.Dir)
		if given.isIn(excluded) {
			left = true
		} else if given.relative != "" {
			inside = inside || given.isIn(included)
			kept = kept || !given.missing
		}
	}
	return inside && !dir.isIn(excluded) && (kept || !left)
}

// mayHold reports whether a folder lies where a glob of files looks for them.
func (f file) mayHold(glob string) bool {
	base, _ := doublestar.SplitPattern(glob)
	return !strings.HasSuffix(glob, "/") && f.relative != "" && (base == "." || f.matches("/"+base))
}

// workingFolder follows a flag such as --cwd to another folder of the project.
func (a *Analysis) workingFolder(run shell.Run) file {
	for i, arg := range run.Args {
		flag, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(run.Args) {
			value = run.Args[i+1]
		}
		if value == "" || !words.Among(flag, "--cwd --dir --directory --project --prefix --chdir -chdir -C") {
			continue
		}
		dir := a.place(value, run.Dir)
		if info, err := os.Stat(dir.Path); dir.relative != "" && (err == nil && info.IsDir() || flag == "--cwd") {
			return dir
		}
	}
	return a.place(run.Dir, run.Dir)
}

func (a *Analysis) place(name, dir string) file {
	located := locate([]shell.File{{File: tool.File{Path: name}}}, dir, a.roots)
	return located[len(located)-1]
}

// concerns reports whether a run is one that the guard may act on.
func (a *Analysis) concerns(run shell.Run) bool { return a.elsewhere == nil || !a.elsewhere(run) }
