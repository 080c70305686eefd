package guard

import (
	"cmp"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const maxFileBytes = 32 << 20

// Line is a line of a file, numbered from 1.
type Line struct {
	Number int
	Text   string
}

// BrokenLines returns the lines at which a change to a file newly breaks a content
// check. What was there before may be moved or reworded. Whether the check
// applies to the file is for Covers to say.
func BrokenLines(check lesson.Check, name, before, after string) (broken []Line) {
	find := finder(check)
	in := func(text string) []int {
		if check.CodeOnly {
			text = codeOf(name, text)
		}
		return find(withCalls(check, name, text))
	}
	now := in(after)
	if len(now) == 0 {
		return nil
	}
	was := in(before)
	if len(now) <= len(was) {
		return nil
	}
	old, lines := map[string]int{}, strings.Split(before, "\n")
	for _, i := range was {
		old[strings.TrimSpace(lines[i])]++
	}
	lines = strings.Split(after, "\n")
	for _, i := range now {
		text := strings.TrimSpace(lines[i])
		if old[text]--; old[text] < 0 {
			broken = append(broken, Line{i + 1, strings.TrimSuffix(lines[i], "\r")})
		}
	}
	return slices.Compact(broken)
}

// withCalls writes `name {` as a call, where a trailing closure makes it one.
func withCalls(check lesson.Check, file, text string) string {
	name, isCall := strings.CutSuffix(check.Text, "(")
	if !isCall || !words.Among(path.Ext(file), ".swift .kt .kts") {
		return text
	}
	return strings.ReplaceAll(text, name+" {", name+"({")
}

// Covers reports whether a check, of a guard with these folders, applies to a
// file that is named from the worktree's root. For a path check that means
// that the access is forbidden.
func Covers(folders []string, check lesson.Check, name string, access lesson.Access) bool {
	f := file{relative: name, plain: true}
	f.Path, f.Access = name, access
	switch {
	case !f.isWithin(folders):
		return false
	case check.Kind == lesson.PathCheck:
		return forbids(check, access) && f.protectedBy(check)
	case check.Kind == lesson.ContentCheck:
		return access != lesson.Delete && f.coveredBy(check)
	}
	return len(check.Paths) == 0 || f.protectedBy(check)
}

func (a *Analysis) forbiddenContent(check lesson.Check) string {
	for _, f := range a.files {
		if f.Added == "" || f.Access == lesson.Delete || !f.coveredBy(check) {
			continue
		}
		// Most edits do not hold the text at all, and need no look at their file.
		if check.Pattern == "" && occurrences(check, withCalls(check, f.Path, f.Added)) == 0 {
			continue
		}
		before, after, known := f.change()
		if !known {
			continue
		}
		if broken := BrokenLines(check, f.Path, before, after); len(broken) > 0 {
			return "it adds `" + display(cmp.Or(check.Text, broken[0].Text)) + "` to " + f.name()
		}
	}
	return ""
}

func (f file) coveredBy(check lesson.Check) bool {
	if len(check.Paths) > 0 {
		return f.protectedBy(check)
	}
	return f.relative != "" && !isProse(f.relative) && !f.matchesAny(check.Except)
}

func isProse(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".org", ".log":
		return true
	case "":
		return path.Base(name) == strings.ToUpper(path.Base(name)) // README, LICENSE
	}
	return false
}

// change returns the text before and after a write: the whole file's if the
// edit can be placed in it, since a fragment may lie inside a comment.
func (f file) change() (before, after string, known bool) {
	if f.missing || !f.Whole && strings.TrimSpace(f.Removed) == "" {
		return f.Removed, f.Added, true
	}
	text, read := f.text()
	switch {
	case f.Whole:
		return text, f.Added, read
	case strings.Count(text, f.Removed) == 1:
		return text, strings.Replace(text, f.Removed, f.Added, 1), true
	}
	return f.Removed, f.Added, true
}

func (f file) text() (text string, read bool) {
	if !f.plain {
		return "", false
	}
	old, err := os.Open(f.Path)
	if err != nil {
		return "", false
	}
	defer old.Close()
	data, err := io.ReadAll(words.Decode(io.LimitReader(old, maxFileBytes)))
	return string(data), err == nil
}
