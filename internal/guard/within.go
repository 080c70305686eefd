package guard

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/guard/shell"
	"rlhf/internal/words"
)

// Folders spells folders of the project in one way: from its root, with a
// closing slash. The root itself is no limit, and gives none.
func Folders(given []string) (folders []string, err error) {
	for _, name := range given {
		folder := path.Clean("./" + strings.TrimSuffix(strings.ReplaceAll(words.OneLine(name), `\`, "/"), "/**"))
		switch {
		case folder == ".":
			return nil, nil
		case !filepath.IsLocal(folder) || strings.HasPrefix(folder, "~") || !doublestar.ValidatePattern(folder):
			return nil, fmt.Errorf("%q is not a folder of the project: write one from its root, such as services/api/", name)
		case !slices.Contains(folders, folder+"/"):
			folders = append(folders, folder+"/")
		}
	}
	return folders, nil
}

// inside returns the action as a guard that is limited to some folders sees it.
// A run counts if it starts in one of them, or is given a path in one.
func (a *Analysis) inside(folders []string) *Analysis {
	if len(folders) == 0 {
		return a
	}
	holds := func(f file) bool {
		return slices.ContainsFunc(folders, func(folder string) bool { return f.matches("/" + strings.TrimSuffix(folder, "/")) })
	}
	limited := *a
	limited.files = slices.DeleteFunc(slices.Clone(a.files), func(f file) bool { return !holds(f) })
	limited.elsewhere = func(run shell.Run) bool {
		places := []shell.File{{}}
		places[0].Path = run.Dir
		for _, arg := range run.Args {
			if _, value, isFlag := strings.Cut(arg, "="); isFlag {
				arg = value
			}
			if arg != "" && arg[0] != '-' {
				places = append(places, places[0])
				places[len(places)-1].Path = arg
			}
		}
		return run.Dir == "" || !slices.ContainsFunc(locate(places, run.Dir, a.roots), holds)
	}
	return &limited
}

// concerns reports whether a run is one that the guard may act on.
func (a *Analysis) concerns(run shell.Run) bool { return a.elsewhere == nil || !a.elsewhere(run) }
