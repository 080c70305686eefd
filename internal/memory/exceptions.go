package memory

import (
	"slices"
	"strings"
	"sync"

	"rlhf/internal/lesson"
)

// Exceptions finds the folders in which a narrower lesson overrides a guard.
type Exceptions struct {
	reader  *Reader
	limited func() []lesson.Lesson
}

// Exceptions reads the user's lessons that have folders once, when first needed.
func (r *Reader) Exceptions() Exceptions {
	return Exceptions{r, sync.OnceValue(func() (all []lesson.Lesson) {
		for _, holder := range r.Stores() {
			limited, _ := holder.Limited() // a broken index has failed the caller's own query
			all = append(all, limited...)
		}
		return slices.DeleteFunc(all, func(l lesson.Lesson) bool {
			return l.Source == lesson.FromAgent && !l.Reviewed && !l.Enforced() || !r.InSession(l)
		})
	})}
}

// To returns the folders in which one check of a guard does not hold.
func (e Exceptions) To(g lesson.Guard, check lesson.Check) (folders []string) {
	g.Checks = []lesson.Check{check}
	for _, l := range e.limited() {
		if liesInside(l.Within, g.Within) && e.reader.Own.step().Permits(l, g) {
			included, _ := lesson.SplitFolders(l.Within)
			folders = append(folders, included...)
		}
	}
	return folders
}

// OnFiles returns a lesson whose checks on files leave those folders out.
func (e Exceptions) OnFiles(l lesson.Lesson) lesson.Lesson {
	g := *l.Guard
	g.Checks = slices.Clone(g.Checks)
	for i, check := range g.Checks {
		if check.Command != nil {
			continue
		}
		for _, folder := range e.To(g, check) {
			if strings.Contains(folder, "/") {
				folder = "/" + folder
			}
			g.Checks[i].Except = append(slices.Clip(g.Checks[i].Except), folder)
		}
	}
	l.Guard = &g
	return l
}

// liesInside reports whether some folders are only a part of some others.
func liesInside(narrow, wide []string) bool {
	narrow, _ = lesson.SplitFolders(narrow)
	wide, _ = lesson.SplitFolders(wide)
	isOutside := func(folder string) bool {
		return !slices.ContainsFunc(wide, func(outer string) bool { return strings.HasPrefix(folder, outer) })
	}
	isLeft := func(folder string) bool { return !slices.Contains(narrow, folder) }
	return len(narrow) > 0 && (len(wide) == 0 || !slices.ContainsFunc(narrow, isOutside) && slices.ContainsFunc(wide, isLeft))
}
