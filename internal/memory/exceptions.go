package memory

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Excepted returns a guard for each of a guard's checks, less the folders in
// which a narrower lesson says otherwise. It is nil if no lesson does.
func (r *Reader) Excepted(wide lesson.Guard) (parts []lesson.Guard) {
	var narrower []lesson.Lesson
	for _, holder := range r.Stores() {
		limited, _ := holder.Limited() // a broken index has failed the caller's own query
		for _, l := range limited {
			isUsers := l.Source != lesson.FromAgent || l.Reviewed || l.Enforced()
			if isUsers && r.InSession(l) && liesInside(l.Within, wide.Within) {
				narrower = append(narrower, l)
			}
		}
	}
	excepted := false
	for _, check := range wide.Checks {
		part := wide
		part.Checks = []lesson.Check{check}
		var out []string
		for _, l := range narrower {
			if r.Own.step().Permits(l, part) {
				included, _ := lesson.SplitFolders(l.Within)
				for _, folder := range included {
					out, excepted = append(out, "!"+folder), true
				}
			}
		}
		part.Within = slices.Concat(part.Within, out)
		parts = append(parts, part)
	}
	if !excepted {
		return nil
	}
	return parts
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
