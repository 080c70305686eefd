package guard

import (
	"io"
	"os"
	"path"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const maxFileBytes = 32 << 20

func (a *Analysis) forbiddenContent(check lesson.Check) string {
	for _, f := range a.files {
		if f.Added == "" || f.Access == lesson.Delete || !f.coveredBy(check) {
			continue
		}
		added := occurrences(check, f.Added)
		if added == 0 {
			continue
		}
		if before, known := f.replacedText(); known && added > occurrences(check, before) {
			return "it adds `" + display(check.Text) + "` to " + f.name()
		}
	}
	return ""
}

func (f file) coveredBy(check lesson.Check) bool {
	if f.matchesAny(check.Except) {
		return false
	}
	if len(check.Paths) > 0 {
		return f.matchesAny(check.Paths)
	}
	return f.relative != "" && !isProse(f.relative)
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

// replacedText returns the text that the write takes out.
func (f file) replacedText() (text string, known bool) {
	if !f.Whole || f.missing {
		return f.Removed, true
	}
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

// occurrences counts the check's text where it is not part of a longer word.
func occurrences(check lesson.Check, text string) int {
	wanted, text := strings.Join(strings.Fields(check.Text), " "), strings.Join(strings.Fields(text), " ")
	if check.IgnoreCase {
		wanted, text = strings.ToLower(wanted), strings.ToLower(text)
	}
	count := 0
	for from := 0; wanted != ""; {
		at := strings.Index(text[from:], wanted)
		if at < 0 {
			break
		}
		at += from
		if !joined(text[:at], wanted) && !joined(wanted, text[at+len(wanted):]) {
			count++
		}
		from = at + 1
	}
	return count
}

// joined reports whether a word runs across the seam between two texts.
func joined(left, right string) bool {
	last, _ := utf8.DecodeLastRuneInString(left)
	first, _ := utf8.DecodeRuneInString(right)
	return inWord(last) && inWord(first)
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && !words.Unspaced(r)
}
