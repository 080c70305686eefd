package retry

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/guard/programs"
)

// doubt says why the user must approve the lesson, if they must. Most ways to
// dodge a check or do harm are in no table, so a change must be known as harmless.
func (f fix) doubt() string {
	switch {
	case f.worked.bypass != "":
		return "`" + f.worked.bypass + "` may get round a check"
	case f.Symptom.Forbidden && !f.onlyNamesInterpreter():
		return "it gets round a missing permission"
	case f.Symptom.Unreachable:
		return "a server did not answer, so it may have worked by chance, or on another server"
	}
	for _, change := range f.added {
		name, value, _ := strings.Cut(change, "=")
		switch {
		case strings.Contains(change, "://"):
			return "it adds an address"
		case slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(change), isNoLetter), isDeployment):
			return "it may act on a live system"
		case slices.Contains(f.worked.Flags, change) && !f.worked.main.IsSetting(name):
			return "only the error suggested `" + name + "`"
		case slices.Contains(f.worked.variables, change) && !programs.IsToolSetting(name, value):
			return "rlhf cannot tell what `" + name + "` does"
		case slices.ContainsFunc(strings.FieldsFunc(change, dividesPaths), f.worked.isForeign):
			return "it uses a file outside the project"
		}
	}
	return ""
}

// onlyNamesInterpreter reports whether a script that is not executable was given to its interpreter, which gains no rights.
func (f fix) onlyNamesInterpreter() bool {
	return strings.Contains(f.Starts, "/") && programs.Among(f.worked.Starts, "sh bash zsh python python3 node ruby perl") &&
		len(without(f.added, []string{f.worked.Starts, f.worked.main.Spelling})) == 0
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) }

func isDeployment(word string) bool { return programs.Among(word, "prod production live staging") }

func dividesPaths(r rune) bool { return strings.ContainsRune(" =:", r) }

// isForeign reports whether a word names a place that is neither the project nor where tools are installed.
func (a attempt) isForeign(word string) bool {
	if !strings.HasPrefix(word, "/") && !strings.HasPrefix(word, "~") {
		return !filepath.IsLocal(path.Join(a.Folder, word))
	}
	homes := []string{filepath.ToSlash(a.root) + "/", "~/.", "/usr/", "/bin/", "/opt/", "/Library/", "/nix/"}
	return !slices.ContainsFunc(homes, func(home string) bool { return strings.HasPrefix(path.Clean(word)+"/", home) })
}
