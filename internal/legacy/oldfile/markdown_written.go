package oldfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/english/distill"
	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

// section is a heading of a hand-written file and the text below it.
type section struct {
	level   int
	heading string
	items   []item
	// instructions marks a section that is about the file itself.
	instructions bool
}

// item is a bullet or a paragraph, with the bold label that it comes under.
type item struct {
	label, text string
	bullet      bool
}

// parseWritten returns the entries and notes that a person wrote.
func parseWritten(lines []string, stock Stock) []Entry {
	var entries []Entry
	for _, s := range sections(lines) {
		if entry, ok := s.entry(stock); ok {
			entries = append(entries, entry)
		} else if !s.instructions {
			entries = append(entries, s.notes()...)
		}
	}
	return entries
}

func sections(lines []string) []*section {
	current := &section{}
	all := []*section{current}
	var (
		code  fence
		label string
		open  bool // the last item may go on in this line
	)
	for _, line := range lines {
		level, title := heading(line)
		trimmed := strings.TrimSpace(line)
		switch {
		case code.covers(line):
			current.instructions, open = current.instructions || level == 2, false
		case level > 2 && roleOf(labelName(title)) != "":
			label, open = labelName(title), false
		case level > 0:
			inherited := current.instructions && current.level > 1 && level > current.level
			current = &section{level: level, heading: title, instructions: inherited || isAboutTheFile(title)}
			all, label, open = append(all, current), "", false
		case trimmed == "" || isRule(line) || strings.HasPrefix(trimmed, "<!--") ||
			trimmed[0] == '|' || strings.HasPrefix(trimmed, domainLabel):
			open = false
		default:
			text, bullet := cutBullet(trimmed)
			if name, rest, ok := cutLabel(text); ok && (!bullet || roleOf(name) != "") {
				if label, open = name, false; roleOf(name) != "" || rest == "" {
					text = rest
				}
			}
			if open && !bullet {
				current.items[len(current.items)-1].text += " " + text
			} else if open = text != ""; open {
				current.items = append(current.items, item{label, text, bullet})
			}
		}
	}
	return all
}

func isAboutTheFile(heading string) bool {
	name := strings.Join(words.Split(heading), " ")
	for _, phrase := range []string{"how to use", "how to add", "how to write", "how this", "this file", "this document", "an entry", "template", "entry format"} {
		if strings.Contains(name, phrase) {
			return true
		}
	}
	return slices.Contains([]string{"usage", "instructions", "format", "purpose", "about", "contents", "table of contents", "summary", "statistics"}, name)
}

func cutBullet(line string) (text string, ok bool) {
	marker, text, _ := strings.Cut(words.OneLine(line), " ")
	digits := strings.TrimRight(marker, ".)")
	if marker == "-" || marker == "*" || marker == "+" || marker == "•" ||
		digits != marker && strings.Trim(digits, "0123456789") == "" {
		return text, true
	}
	return words.OneLine(line), false
}

// cutLabel splits "**Label**: rest" and "**Label:** rest".
func cutLabel(line string) (name, rest string, ok bool) {
	inner, bold := strings.CutPrefix(line, "**")
	name, rest, closed := strings.Cut(inner, "**")
	if !bold || !closed || !strings.HasSuffix(name, ":") && !strings.HasPrefix(rest, ":") {
		return "", "", false
	}
	return labelName(name), strings.TrimSpace(strings.TrimPrefix(rest, ":")), true
}

func labelName(text string) string { return strings.Join(words.Split(text), " ") }

// role says what the text under a label is to a lesson.
type role string

const (
	advice     role = "advice"
	remedy     role = "remedy" // advice, if the entry has nothing better
	mistake    role = "mistake"
	background role = "background"
)

func roleOf(label string) role {
	switch label {
	case "prevention", "replication", "lesson", "lesson learned", "rule", "key patterns", "takeaway", "next time", "what to change":
		return advice
	case "resolution", "solution", "fix", "what worked":
		return remedy
	case "what happened", "what went wrong", "issue", "problem", "mistake", "common mistakes":
		return mistake
	case "date", "severity", "feedback", "category", "status", "root cause", "why it worked", "purpose", "last updated":
		return background
	}
	return ""
}

// text joins the items whose label passes the test.
func (s *section) text(wanted func(label string) bool) string {
	var parts []string
	for _, it := range s.items {
		if wanted(it.label) {
			parts = append(parts, it.text)
		}
	}
	return sentences(parts...)
}

func (s *section) playing(r role) string {
	return s.text(func(label string) bool { return roleOf(label) == r })
}

func (s *section) field(name string) string {
	return s.text(func(label string) bool { return label == name })
}

// entry reads a section such as "CRITICAL FAILURE: title" as one lesson.
func (s *section) entry(stock Stock) (Entry, bool) {
	kind, title := cutKind(s.heading)
	rule, wrong := cmp.Or(s.playing(advice), s.playing(remedy)), s.playing(mistake)
	if s.level < 2 || kind == "" && (s.instructions || rule == "" && wrong == "") || strings.HasPrefix(title, "[") {
		return Entry{}, false
	}
	at := record.ParseTime(s.field("date"))
	e := Entry{Heading: s.heading, Worded: true, Evidence: 1, FirstSeen: at, LastSeen: at}
	e.Severity = known(lesson.Severities, s.field("severity"))
	e.Type, e.Signal = classify(kind, wrong != "")
	if strings.Contains(kind, "CRITICAL") {
		e.Severity = cmp.Or(e.Severity, lesson.Critical)
	}
	if _, generated := generatedCategory(title); generated {
		if title = ""; stock.lines[rule] {
			rule = ""
		}
	}
	switch {
	case rule == "":
		e.Text = sentences(title, wrong, s.playing(""))
	case e.Signal == lesson.Negative:
		e.Text, e.Mistake = rule, sentences(title, wrong)
	default:
		e.Text, e.Mistake = rule, wrong
	}
	e.Standing = true
	return e, e.Text != ""
}

// cutKind splits a heading at the colon after its capitals.
func cutKind(heading string) (kind, title string) {
	kind, title, ok := strings.Cut(heading, ":")
	if !ok || strings.ContainsFunc(kind, unicode.IsLower) || !strings.ContainsFunc(kind, unicode.IsUpper) {
		return "", heading
	}
	return kind, strings.TrimSpace(title)
}

func classify(kind string, hasMistake bool) (lesson.Type, lesson.Signal) {
	switch {
	case strings.Contains(kind, "SUCCESS"):
		return lesson.Pattern, lesson.Positive
	case strings.Contains(kind, "DOMAIN"):
		return lesson.Fact, lesson.None
	case strings.Contains(kind, "RESOLVED"):
		return lesson.Decision, lesson.None
	case strings.Contains(kind, "FAILURE"), strings.Contains(kind, "CRITICAL"), hasMistake:
		return lesson.Risk, lesson.Negative
	}
	return "", lesson.None
}

// notes reads each bullet and paragraph of a section as a lesson.
func (s *section) notes() []Entry {
	var notes []Entry
	for _, it := range s.items {
		// Prose under the title says what the file is for, and a line that ends
		// in a colon only introduces the next.
		if s.level == 1 && !it.bullet && roleOf(it.label) != advice || roleOf(it.label) == background && !it.bullet ||
			strings.HasSuffix(it.text, ":") || !saysSomething(it.text) {
			continue
		}
		notes = append(notes, Entry{Draft: lesson.Draft{Text: it.text, Standing: true}, Signal: lesson.None, Worded: true, Evidence: 1})
	}
	return notes
}

// saysSomething passes over fillers such as "None yet". A rule needs only its one subject.
func saysSomething(text string) bool {
	terms := len(words.Terms(text))
	return terms > 1 || terms == 1 && len(words.Split(text)) > 1 && distill.Standing(text)
}

func sentences(parts ...string) string {
	parts = slices.DeleteFunc(parts, isBlank)
	for i := range len(parts) - 1 {
		if !strings.ContainsAny(parts[i][len(parts[i])-1:], ".!?:;") {
			parts[i] += "."
		}
	}
	return strings.Join(parts, " ")
}
