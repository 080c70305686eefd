package install

import (
	"fmt"
	"slices"
)

func (in Installer) isStrictAbout(path string) bool {
	return in.Host.Setup().StrictInProject && in.scopeOf(path) == ProjectScope
}

// flaw names what init can edit around but the host cannot read, if anything.
func (in Installer) flaw(s *settings) (detail, fix string) {
	setup := in.Host.Setup()
	switch strict := in.isStrictAbout(s.path); {
	case strict && s.marked:
		detail, fix = "starts with a byte order mark", "save it as UTF-8 without the mark"
	case !s.doc.IsStandard() && (strict || !setup.AllowsComments):
		detail, fix = "has comments or trailing commas", "remove the comments and trailing commas"
	default:
		return "", ""
	}
	return fmt.Sprintf("%s %s, so %s ignores that file", s.path, detail, setup.Title), fix
}

func (in Installer) ignores(s *settings) bool {
	detail, _ := in.flaw(s)
	return detail != ""
}

func (in Installer) checkSyntax(s *settings) []Check {
	detail, fix := in.flaw(s)
	switch {
	case detail == "":
		return nil
	case len(in.handlers(s)) > 0:
		return []Check{{"syntax", Problem, detail, fix}}
	}
	return []Check{{"syntax", Warning, detail, fix}}
}

// dropMarks takes the byte order mark off the files that init has put rlhf in,
// where it would hide them from the host.
func (in Installer) dropMarks(scope Scope) (changes []Change, _ error) {
	var paths []string
	if len(in.ownHandlers(scope)) > 0 {
		paths = append(paths, in.settingsPaths(scope)[0])
	}
	if entry, _ := in.findServer(scope); entry.exists {
		paths = append(paths, entry.path)
	}
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !in.isStrictAbout(path) }) {
		if file, err := readText(path); err == nil && file.marked && !in.belongsToTeam(scope, path) {
			file.mark = ""
			if err := file.save(file.text); err != nil {
				return changes, err
			}
			changes = append(changes, Change{removed, "byte order mark, which " + in.Host.Setup().Title + " cannot read", path})
		}
	}
	return changes, nil
}
