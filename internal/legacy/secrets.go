package legacy

import (
	"slices"
	"strings"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
)

// withoutRedactedTwins drops the entries that differ from a stored lesson only
// in a secret. An entry's origin changes when redaction learns to see its
// secret, and it would otherwise come in again, even if it was forgotten.
func (f Files) withoutRedactedTwins(entries []oldfile.Entry) ([]oldfile.Entry, error) {
	isRedacted := func(e oldfile.Entry) bool { return strings.Contains(redact.Text(e.Text), redact.Mark) }
	if !slices.ContainsFunc(entries, isRedacted) {
		return entries, nil
	}
	wording := func(d lesson.Draft) string { return lesson.Canonical(memory.Clean(d).Text) }
	stored := map[string]bool{}
	err := f.mem.Own.EachLesson(func(l lesson.Lesson) error {
		stored[wording(l.Draft)] = true
		return nil
	})
	return slices.DeleteFunc(entries, func(e oldfile.Entry) bool {
		if !isRedacted(e) {
			return false
		}
		drafts := draftsOf(e)
		return stored[wording(e.Draft)] || len(drafts) > 0 && !slices.ContainsFunc(drafts, func(d lesson.Draft) bool { return !stored[wording(d)] })
	}), err
}
