// Package rulesfile keeps a marked block of lessons in the instruction files that
// agents read, such as AGENTS.md.
package rulesfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/lesson"
	"rlhf/internal/recall"
)

// MaxBlockBytes bounds the block: an agent reads it in every session.
const MaxBlockBytes = 8000

const (
	beginMark = "<!-- rlhf:begin"
	endMark   = "<!-- rlhf:end"
	opening   = beginMark + " (rewritten by `rlhf export rules`; keep your own text outside) -->\n## Lessons from earlier feedback\n\n"
	closing   = "\n" + endMark + " -->"
)

// Belongs reports whether a lesson lasts, and is neither an agent's unreviewed
// one nor from a rules file.
func Belongs(l lesson.Lesson) bool {
	return l.Written == nil && (l.Standing || l.Pinned) && (l.Source != lesson.FromAgent || l.Reviewed)
}

// Block returns the marked text for as many lessons as fit, pinned and often
// said ones first, and those lessons. They are listed oldest first, so that
// the text changes only when they do. With none, the text is empty.
func Block(lessons []lesson.Lesson) (text string, included []lesson.Lesson) {
	byAge := func(a, b lesson.Lesson) int {
		return cmp.Or(a.FirstSeen.Compare(b.FirstSeen), cmp.Compare(a.ID, b.ID))
	}
	room := MaxBlockBytes - len(opening+closing)
	for _, l := range slices.SortedFunc(slices.Values(lessons), func(a, b lesson.Lesson) int {
		return cmp.Or(pinRank(a)-pinRank(b), b.Evidence-a.Evidence, byAge(a, b))
	}) {
		if size := len(item(l)) + 1; size <= room {
			room, included = room-size, append(included, l)
		}
	}
	if len(included) == 0 {
		return "", nil
	}
	slices.SortFunc(included, byAge)
	var items strings.Builder
	for _, l := range included {
		items.WriteString(item(l) + "\n")
	}
	return opening + items.String() + closing, included
}

func pinRank(l lesson.Lesson) int {
	if l.Pinned {
		return 0
	}
	return 1
}

// item is a lesson's line. It has no id, so that it is the same for everyone
// who has the lesson.
func item(l lesson.Lesson) string {
	return "- " + withoutImports(strings.ReplaceAll(recall.Inert(l.Limited(l.Wording())), "<!--", "&lt;!--"))
}

// withoutImports escapes each @ that a host could take for an import. It spares
// one within a word, and one that is sure to open a code span.
func withoutImports(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	plainSpans := strings.Count(text, "`")%2 == 0 && !strings.Contains(text, "``") && !strings.ContainsAny(text, `\<[`)
	var out strings.Builder
	var before rune
	var inSpan, escaped bool
	for _, r := range text {
		inWord := unicode.IsLetter(before) || unicode.IsDigit(before)
		opensSpan := plainSpans && inSpan && before == '`'
		if r == '@' && !inWord && !opensSpan && !escaped {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		before, inSpan, escaped = r, inSpan != (r == '`'), r == '\\' && !escaped
	}
	return out.String()
}

// BlockIn locates the marked block in a file's text. With none, from equals to.
func BlockIn(text string) (from, to int) {
	if from = strings.Index(text, beginMark); from < 0 {
		return 0, 0
	}
	return from, from + max(0, strings.Index(text[from:], endMark))
}
