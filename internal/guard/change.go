package guard

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Changed is a file that a turn or some commits left different.
type Changed struct {
	// Path is from the worktree's root, with slashes.
	Path   string
	Access lesson.Access
}

// Unaccompanied returns a file whose change a change check wants another to
// come with, if that is missing, and says so.
func Unaccompanied(g lesson.Guard, check lesson.Check, changes []Changed) (name, why string) {
	if check.Kind != lesson.ChangeCheck || check.Needs == nil {
		return "", ""
	}
	for _, c := range changes {
		if Accompanies(check, c.Path) && (c.Access == lesson.Create || c.Access == lesson.Modify && !check.Needs.New) {
			return "", ""
		}
	}
	for _, c := range changes {
		if Covers(g.Within, check, c.Path, c.Access) && (len(check.Access) == 0 || slices.Contains(check.Access, c.Access)) {
			return c.Path, display(c.Path) + " changed without " + describeCompanion(*check.Needs)
		}
	}
	return "", ""
}

// Accompanies reports whether a file is among those that a change check wants changed too.
func Accompanies(check lesson.Check, name string) bool {
	return check.Needs != nil && len(check.Needs.Paths) > 0 && Covers(nil, lesson.Check{Paths: check.Needs.Paths}, name, lesson.Modify)
}

// tryChanged does not look at the disk, where an example's new file may exist
// one day: all of Changed count as new, and Edit names one that is not.
func tryChanged(g lesson.Guard, e lesson.Example) (why string, stopped bool) {
	changes := []Changed{{e.Create, lesson.Create}, {e.Edit, lesson.Modify}, {e.Delete, lesson.Delete}}
	for _, name := range e.Changed {
		changes = append(changes, Changed{name, lesson.Create}, Changed{name, lesson.Modify})
	}
	changes = slices.DeleteFunc(changes, func(c Changed) bool { return c.Path == "" })
	for i := range changes {
		changes[i].Path = strings.TrimPrefix(changes[i].Path, "./")
	}
	for _, check := range g.Checks {
		if _, why := Unaccompanied(g, check, changes); why != "" {
			return why, true
		}
	}
	return "", false
}

func validateChange(check lesson.Check) error {
	switch {
	case len(check.Paths) == 0 || check.Needs == nil || len(check.Needs.Paths) == 0:
		return errors.New("a change check needs paths, such as schema.sql, and the paths that must change with them, such as migrations/")
	case check.Needs.Task != "" || check.Needs.Command != nil:
		return errors.New("a change check needs other files to change; to need a command, use a stop check")
	case slices.Contains(check.Access, lesson.Read):
		return errors.New("reading is no change: use create, edit or delete")
	}
	return cmp.Or(validatePaths(check), validatePaths(lesson.Check{Paths: check.Needs.Paths}))
}

func describeChange(check lesson.Check) string {
	if check.Needs == nil {
		return "a change check that needs nothing"
	}
	return "no change to " + describePaths(check) + " without " + describeCompanion(*check.Needs)
}

func describeCompanion(need lesson.Need) string {
	if need.New {
		return "a new file in " + display(strings.Join(need.Paths, " or "))
	}
	return "a change to " + display(strings.Join(need.Paths, " or "))
}
