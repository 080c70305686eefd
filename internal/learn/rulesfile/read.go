package rulesfile

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/distill"
	"rlhf/internal/words"
)

// Read returns the rules in an instruction file: its list items, and those of
// its sentences that instruct. One that says too little alone gets its context.
func Read(markdown string) []string {
	var r reader
	for _, line := range prose(markdown) {
		r.line(line)
	}
	r.flush()
	return r.rules
}

// reader gathers wrapped lines into items and paragraphs.
type reader struct {
	rules   []string
	heading string
	// leads are the open lines that end with a colon, outermost first.
	leads []passage
	open  passage
	// inList is set from an item until the next unindented paragraph.
	inList bool
}

type passage struct {
	text string
	// indent is -1 for a paragraph.
	indent int
}

func (r *reader) line(line string) {
	text := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " "))
	item, isItem := cutBullet(text)
	title := strings.TrimLeft(text, "#")
	switch {
	case text == "":
		r.flush()
	case strings.Trim(text, "=-*_ ") == "":
		if r.open.text != "" && r.open.indent < 0 {
			r.heading, r.open, r.leads = unmarked(r.open.text), passage{}, nil
		}
		r.flush()
	case indent >= 4 && !r.inList && r.open.text == "":
		// An indented code block.
	case title != text && strings.HasPrefix(title, " "):
		r.flush()
		r.heading, r.leads, r.inList = unmarked(strings.TrimRight(title, "# ")), nil, false
	case isItem:
		r.flush()
		r.open, r.inList = passage{item, indent}, true
	case r.open.text != "":
		r.open.text += " " + text
	default:
		r.open, r.inList = passage{text, -1}, r.inList && indent > 0
	}
}

func (r *reader) flush() {
	p := r.open
	if r.open = (passage{}); p.text == "" {
		return
	}
	p.text = unmarked(p.text)
	r.leads = slices.DeleteFunc(r.leads, func(lead passage) bool { return lead.indent >= p.indent })
	sentences := english.Sentences(p.text)
	if len(sentences) == 0 {
		return
	}
	last := sentences[len(sentences)-1]
	if lead := strings.TrimRight(last, ":："); lead != last {
		r.leads = append(r.leads, passage{lead, p.indent})
		p.text, sentences = strings.TrimSpace(strings.TrimSuffix(p.text, last)), sentences[:len(sentences)-1]
	}
	if p.indent >= 0 {
		r.add(r.inContext(p))
		return
	}
	for _, sentence := range sentences {
		if distill.Standing(sentence) {
			r.add(r.inContext(passage{sentence, -1}))
		}
	}
}

// inContext puts before a passage the lines that lead to it, and its heading
// unless it instructs by itself.
func (r *reader) inContext(p passage) string {
	if isReference(p.text) {
		return ""
	}
	var context []string
	for _, lead := range r.leads {
		if lead.indent < p.indent {
			context = append(context, lead.text)
		}
	}
	if len(context) == 0 && r.heading != "" && (qualifies(r.heading, p.text) || !distill.Standing(p.text)) {
		context = []string{strings.TrimRight(r.heading, ":：")}
	}
	return strings.Join(append(context, p.text), ": ")
}

// qualifies reports a heading that limits or reverses what stands under it.
func qualifies(heading, text string) bool {
	opens := func(text string, with ...string) bool {
		return slices.ContainsFunc(with, func(word string) bool { return strings.HasPrefix(text+" ", word+" ") })
	}
	heading, text = strings.Join(words.Split(heading), " "), strings.Join(words.Split(text), " ")
	bans := []string{"never", "don t", "dont", "don't", "do not", "avoid", "no"}
	forbids := slices.ContainsFunc(append(bans, "donts", "don ts", "don'ts", "not to", "forbidden", "prohibited", "anti patterns", "antipatterns"), func(word string) bool {
		return strings.Contains(" "+heading+" ", " "+word+" ")
	})
	return forbids && !opens(text, bans...) || opens(heading, "when", "if", "before", "after", "while", "for", "in", "on")
}

func (r *reader) add(rule string) {
	if rule != "" && !slices.Contains(r.rules, rule) {
		r.rules = append(r.rules, rule)
	}
}

// isReference reports text with no words, or only a link or an import.
func isReference(text string) bool {
	isLink := strings.HasPrefix(text, "[") && strings.HasSuffix(text, ")") && strings.Count(text, "](") == 1
	isAddress := !strings.Contains(text, " ") && (strings.HasPrefix(text, "@") || strings.Contains(text, "://"))
	return isLink || isAddress || len(words.Split(text)) == 0
}

func cutBullet(line string) (item string, found bool) {
	marker, item, _ := strings.Cut(line, " ")
	number := strings.TrimLeft(marker, "0123456789")
	if !slices.Contains([]string{"-", "*", "+", "•"}, marker) && (number == marker || number != "." && number != ")") {
		return "", false
	}
	item = strings.TrimSpace(item)
	for _, box := range []string{"[ ] ", "[x] ", "[X] "} {
		item = strings.TrimPrefix(item, box)
	}
	return item, true
}

// unmarked drops the marks of bold text, but not the stars of a pattern.
func unmarked(text string) string {
	parts := strings.Split(words.OneLine(text), "`")
	for i := 0; i < len(parts); i += 2 {
		if !strings.Contains(parts[i], "**/") && !strings.Contains(parts[i], "/**") {
			parts[i] = strings.ReplaceAll(parts[i], "**", "")
		}
	}
	return strings.Join(parts, "`")
}
