package rules

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/jsonl"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// AnswersLog lies in the project's private folder. It has a line for each passage that a model has seen.
const AnswersLog = "rules-answers.jsonl"

type answered struct {
	Passage string   `json:"passage"`
	Answers []answer `json:"answers,omitempty"`
}

// answers is what models have made of the passages, by their ids. None of it acts until it is accepted.
type answers map[string][]answer

// An answer with no Guard says that the compiled one is wrong.
type answer struct {
	Text  string        `json:"text,omitempty"`
	Guard *lesson.Guard `json:"guard,omitempty"`
}

// answers skips a damaged line, whose passage is then asked about again.
func (b *Book) answers() answers {
	known := answers{}
	path, _ := b.mem.Project.PrivatePath(AnswersLog) // with no file, nothing was answered
	data, _ := os.ReadFile(path)
	for line := range bytes.Lines(data) {
		var entry answered
		if json.Unmarshal(line, &entry) == nil {
			known[entry.Passage] = entry.Answers
		}
	}
	return known
}

// Excerpt is a section of a rules file, for a model to read.
type Excerpt struct {
	File  string `json:"file"`
	Spots []Spot `json:"spots"`
	// Title introduces the file, and Text holds the section's lines.
	Title string `json:"-"`
	Text  string `json:"-"`
}

// Spot is where a passage stood when it was shown.
type Spot struct {
	ID    string `json:"id"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// A section ends at a heading, or at this many bytes, so that any fits in a brief.
const maxSectionBytes, maxLineChars = 4000, 2000

// Unread returns the sections that have a passage which no model has seen. Only
// the lines of those passages are numbered.
func (b *Book) Unread() (excerpts []Excerpt, _ error) {
	if b.mem.Team == nil {
		return nil, nil
	}
	now, known := b.search(context.Background()), b.answers()
	for _, source := range now.Sources {
		numbered, ending := map[int]bool{}, map[int][]*passage{}
		for _, p := range now.passages {
			if _, seen := known[p.id]; p.source == source && !seen {
				ending[p.Last] = append(ending[p.Last], p)
				for line := p.First; line <= p.Last; line++ {
					numbered[line] = true
				}
			}
		}
		section := Excerpt{File: source.Name, Title: "\nFILE " + source.Name + "\n"}
		if len(source.Within) > 0 {
			section.Title += "Its rules hold only in: " + strings.Join(source.Within, ", ") + "\n"
		}
		if source.Header != "" {
			section.Title += words.Clip(redact.Text(source.Header), maxLineChars) + "\n"
		}
		end := func() {
			if len(section.Spots) > 0 {
				section.Text = redact.Text(section.Text)
				excerpts = append(excerpts, section)
			}
			section.Spots, section.Text = nil, ""
		}
		var heading string
		for i, line := range source.Lines {
			if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") {
				heading = words.Clip(line, maxLineChars)
				end()
			} else if len(section.Text) > maxSectionBytes {
				end()
				section.Text = "| " + heading + " (continued)\n"
			}
			if line = words.Clip(redact.Text(line), maxLineChars); numbered[i+1] {
				section.Text += fmt.Sprintf("%d| %s\n", i+1, line)
			} else if line != "" {
				section.Text += "| " + line + "\n"
			}
			for _, p := range ending[i+1] {
				section.Spots = append(section.Spots, Spot{p.id, p.First, p.Last})
				if g := b.compiled(p); g != nil {
					section.Text += fmt.Sprintf("=> line %d has this guard: %s\n", p.Line, guard.Describe(*g))
				}
			}
		}
		end()
	}
	return excerpts, nil
}

// Proposed is a model's guard for the rule at a line.
type Proposed struct {
	File   string                `json:"file"`
	Line   int                   `json:"line"`
	Text   string                `json:"text"`
	Within []string              `json:"within,omitempty"`
	Guard  *lesson.ProposedGuard `json:"guard,omitempty"`
}

// Answer keeps the guards that prove themselves, to wait for the user, and counts
// the excerpts as seen. It says what is wrong with each of the others.
func (b *Book) Answer(shown []Excerpt, proposals []Proposed) (kept int, faults []string, _ error) {
	now, given := b.search(context.Background()), answers{}
	for _, said := range proposals {
		said.File = cmp.Or(said.File, shown[0].File)
		p, err := now.named(shown, said)
		var a answer
		if err == nil {
			a, err = b.checked(said, p)
		}
		switch {
		case err != nil:
			faults = append(faults, fmt.Sprintf("%s:%d: %v", words.Clip(said.File, 200), said.Line, err))
		case a.Guard != nil:
			kept++
			given[p.id] = append(slices.DeleteFunc(given[p.id], func(a answer) bool { return a.Guard == nil }), a)
		case len(given[p.id]) == 0 && p.IsRule:
			given[p.id] = []answer{a}
		}
	}
	var entries []answered
	for _, excerpt := range shown {
		for _, spot := range excerpt.Spots {
			entries = append(entries, answered{spot.ID, given[spot.ID]})
		}
	}
	path, err := b.mem.Project.PrivatePath(AnswersLog)
	if err != nil {
		return 0, faults, err
	}
	return kept, faults, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), jsonl.AppendValues(path, entries...))
}

// named finds the passage that was shown at a line: of several sentences, the most alike.
func (r reading) named(shown []Excerpt, said Proposed) (best *passage, _ error) {
	for _, excerpt := range shown {
		for _, spot := range excerpt.Spots {
			p := r.byID[spot.ID]
			if excerpt.File == said.File && spot.First <= said.Line && said.Line <= spot.Last && p != nil &&
				(best == nil || likeness(said.Text, p.Wording) > likeness(said.Text, best.Wording)) {
				best = p
			}
		}
	}
	if best == nil {
		return nil, errors.New("the brief numbers no such line, or it has changed since")
	}
	return best, nil
}

func (b *Book) checked(said Proposed, p *passage) (a answer, _ error) {
	text := words.Clip(cmp.Or(strings.TrimSpace(said.Text), p.Text), lesson.MaxLessonChars)
	clean, err := proposal.Clean(lesson.Proposal{Text: text, Within: said.Within, Guard: said.Guard}, nil)
	g := clean.Guard
	if a.Text = redact.Text(text); err != nil || g == nil {
		return a, err
	}
	// No call is an example of ending a turn too early.
	if len(g.Stops) == 0 && slices.ContainsFunc(g.Checks, func(c lesson.Check) bool { return c.Kind != lesson.StopCheck }) {
		return a, errors.New(`it has no example in "stops"`)
	}
	a.Guard, err = b.proven(lesson.Guard{
		State: lesson.GuardOn, Mode: cmp.Or(g.Mode, lesson.Deny), Checks: g.Checks, Instead: g.Instead, Within: clean.Within, Stops: g.Stops, Passes: g.Passes,
	}, p.source)
	return a, err
}
