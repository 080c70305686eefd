package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Endangered reports whether a call would change or remove a rule that is
// enforced. It reads nothing unless the call changes a document or deletes.
func (b *Book) Endangered(action *guard.Analysis) (what string, yes bool) {
	suspect := func(f tool.File) bool { return f.Access == lesson.Delete || rulesfile.MayHoldRules(f.Path) }
	if b.mem.Team == nil || !b.mem.Team.Readable() || !slices.ContainsFunc(action.Writes(), suspect) {
		return "", false
	}
	last := b.lastLook()
	if !slices.ContainsFunc(last.Watched, func(path string) bool { return len(action.WritesTo(path)) > 0 }) {
		return "", false
	}
	held, _ := b.held() // a broken index has failed the guards' own query
	before := b.read(last.Nested, nil)
	after := b.read(last.Nested, func(path, text string) string {
		for _, write := range action.WritesTo(path) {
			text = written(text, write)
		}
		return text
	})
	for _, id := range slices.Sorted(maps.Keys(held)) {
		l := held[id]
		if p := before.byID[l.Written.Passage]; l.Enforced() && p != nil && after.byID[p.id] == nil {
			return fmt.Sprintf("it may change or remove the rule “%s” at %s:%d", words.Clip(l.Text, 80), p.source.Name, p.Line), true
		}
	}
	return "", false
}

// written is a file's text after a write. One whose effect is unknown leaves nothing.
func written(text string, write tool.File) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	switch {
	case write.Access == lesson.Delete:
		return ""
	case write.Whole:
		return write.Added
	case write.Removed == "" && write.Added != "":
		return text + "\n" + write.Added
	case write.Removed == "":
		return ""
	case strings.Contains(text, write.Removed):
		return strings.ReplaceAll(text, write.Removed, write.Added)
	}
	// Several edits in one call come as their lines.
	for line := range strings.SplitSeq(write.Removed, "\n") {
		if !strings.Contains(text, line) {
			return ""
		}
		if !slices.Contains(strings.Split(write.Added, "\n"), line) && line != "" {
			text = strings.ReplaceAll(text, line, "")
		}
	}
	return text
}
