// Package cue tells which lessons a tool call brings to mind: by a file that it
// touches, a command that it runs, or an error that it gets. In doubt it is silent.
package cue

import (
	"cmp"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// Kind is what a cue waits for.
type Kind string

// The kinds, from the most specific to the least.
const (
	Error   Kind = "error"
	Command Kind = "command"
	// File is one file's name or path.
	File   Kind = "file"
	Folder Kind = "folder"
	// Pattern is a kind of file in any folder, such as *.ts.
	Pattern Kind = "pattern"
)

// Breadth is 0 for the most specific kind, and grows from there.
func (k Kind) Breadth() int { return slices.Index([]Kind{Error, Command, File, Folder, Pattern}, k) }

// Broad reports whether much of a session's work may meet a cue of this kind.
func (k Kind) Broad() bool { return k == Folder || k == Pattern }

// Match is the cue by which a call brings a lesson.
type Match struct {
	Kind Kind `json:"kind"`
	// Cue is in the lesson's own words, never those of the call or its output.
	Cue string `json:"cue"`
	// Named is set if it comes from the lesson's text.
	Named bool `json:"named,omitempty"`
	// Key is the one that the cue is filed under.
	Key Key `json:"-"`
}

// String completes the sentence "It was recalled because …".
func (m Match) String() string {
	switch m.Kind {
	case Error:
		return "the agent got the error “" + m.Cue + "”"
	case Command:
		return "the agent ran `" + m.Cue + "`"
	case Folder:
		return "the agent read or changed a file in " + m.Cue
	case Pattern:
		return "the agent read or changed a file like " + m.Cue
	case File:
	}
	return "the agent read or changed " + m.Cue
}

// Occasion is how a mark of an unhelpful recall names the cue.
func (m Match) Occasion() lesson.Occasion { return lesson.Occasion{Kind: string(m.Kind), Key: m.Cue} }

// Compare puts the more specific match first.
func Compare(a, b Match) int { return cmp.Compare(a.Kind.Breadth(), b.Kind.Breadth()) }

// cue is a Match that has yet to happen.
type cue struct {
	Match
	metBy func(c *Call, within []string) bool
}

// cuesOf returns a lesson's cues, the most specific first.
func cuesOf(l lesson.Lesson) (cues []cue) {
	given := cmp.Or(l.Cues, &lesson.Cues{})
	for _, text := range given.Errors {
		cues = append(cues, errorCues(text)...)
	}
	for _, text := range given.Commands {
		cues = append(cues, commandCues(text, false)...)
	}
	for _, text := range given.Paths {
		cues = append(cues, pathCues(text)...)
	}
	cues = append(append(cues, folderCues(l.Within)...), namedCues(l.Text)...)
	slices.SortStableFunc(cues, func(a, b cue) int { return Compare(a.Match, b.Match) })
	return cues
}

// Of lists the cues that can bring a lesson, the most specific first.
func Of(l lesson.Lesson) (matches []Match) {
	for _, c := range cuesOf(l) {
		matches = append(matches, c.Match)
	}
	return matches
}

// Call is a tool call that has run, read once for any number of lessons.
type Call struct {
	action *guard.Analysis
	seen   []guard.Seen
	// printed is the words of the output in which an error may stand.
	printed []string
}

// NewCall reads a call, with what it printed and whether it failed.
func NewCall(action *guard.Analysis, output string, failed bool) *Call {
	c := &Call{action: action, seen: action.Seen()}
	c.printed = wordsOf(c.complaints(output, failed))
	return c
}

// Match returns the most specific of the lesson's cues that the call meets. If that
// one is marked as unhelpful, no broader cue stands in for it. The lesson's status is the caller's concern.
func (c *Call) Match(l lesson.Lesson) (Match, bool) {
	for _, each := range cuesOf(l) {
		if each.metBy(c, l.Within) {
			return each.Match, !l.MarkedFor(each.Occasion())
		}
	}
	return Match{}, false
}
