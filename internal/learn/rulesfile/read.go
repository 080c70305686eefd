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
func Read(markdown string) (rules []string) {
	passages, _ := Passages(markdown)
	for _, p := range passages {
		if p.IsRule && !slices.Contains(rules, p.Text) {
			rules = append(rules, p.Text)
		}
	}
	return rules
}

// Passage is a list item, a sentence, or a line of anything else, with its context.
type Passage struct {
	Text string
	// Line is where it starts. Its item or paragraph runs from First to Last.
	Line, First, Last int
	// IsRule is set if it reads as a rule with no model.
	IsRule bool
	// Wording says it as a whole sentence, for the compiler.
	Wording string
}

// Passages cuts up all that an agent is told by a file, and returns its lines
// with the rest left blank.
func Passages(markdown string) (passages []Passage, shown []string) {
	var r reader
	visible, shown := prose(markdown)
	headings := make([]string, len(visible))
	for i, line := range visible {
		r.number = i + 1
		r.line(line)
		headings[i] = r.heading
	}
	r.flush()
	covered := make([]bool, len(shown)+1)
	for _, p := range r.passages {
		for line := p.First; line <= p.Last; line++ {
			covered[line] = true
		}
	}
	for i, line := range shown {
		if !covered[i+1] && len(words.Split(line)) > 0 {
			text := strings.TrimPrefix(headings[i]+": "+unmarked(line), ": ")
			r.passages = append(r.passages, Passage{Text: text, Line: i + 1, First: i + 1, Last: i + 1})
		}
	}
	slices.SortStableFunc(r.passages, func(a, b Passage) int { return a.Line - b.Line })
	return r.passages, shown
}

// reader gathers wrapped lines into items and paragraphs.
type reader struct {
	passages []Passage
	// number is the current line. The open passage starts at line first, and ends
	// holds its length at the end of each of its lines.
	number, first int
	ends          []int
	heading       string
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
	title, continues := strings.TrimLeft(text, "#"), r.open.text != ""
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
	if r.open.text != "" {
		length := len(unmarked(text)) + 1
		if continues && !isItem {
			length += r.ends[len(r.ends)-1]
		} else {
			r.first, r.ends = r.number, nil
		}
		r.ends = append(r.ends, length)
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
	whole, last := p.text, sentences[len(sentences)-1]
	if lead := strings.TrimRight(last, ":："); lead != last {
		r.leads = append(r.leads, passage{lead, p.indent})
		r.add(passage{last, p.indent}, r.lineAt(len(whole)-len(last)), false)
		p.text, sentences = strings.TrimSpace(strings.TrimSuffix(p.text, last)), sentences[:len(sentences)-1]
	}
	if p.indent >= 0 {
		r.add(p, r.first, true)
		return
	}
	for _, sentence := range sentences {
		r.add(passage{sentence, -1}, r.lineAt(strings.Index(whole, sentence)), distill.Standing(sentence))
	}
}

// lineAt returns the line that holds an offset of the open passage.
func (r *reader) lineAt(offset int) int {
	before, _ := slices.BinarySearch(r.ends, offset+1)
	return r.first + min(before, len(r.ends)-1)
}

// add puts before a passage the lines that lead to it, and its heading
// unless it instructs by itself.
func (r *reader) add(p passage, line int, isRule bool) {
	if isReference(p.text) {
		return
	}
	var context []string
	for _, lead := range r.leads {
		if lead.indent < p.indent {
			context = append(context, lead.text)
		}
	}
	limited := len(context) > 0 || qualifies(r.heading, p.text)
	if len(context) == 0 && r.heading != "" && (limited || !distill.Standing(p.text)) {
		context = []string{strings.TrimRight(r.heading, ":：")}
	}
	found := Passage{Text: strings.Join(append(context, p.text), ": "), Line: line, First: r.first, Last: r.first + len(r.ends) - 1, IsRule: isRule}
	if found.Wording = p.text; limited {
		found.Wording = wording(context, p.text)
	}
	r.passages = append(r.passages, found)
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
