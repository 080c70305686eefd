package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"time"

	"rlhf/internal/words"
)

// Occasion is what brought a lesson to the agent.
type Occasion struct {
	// Kind is OnRequest, OnStart, or the kind of a cue.
	Kind string `json:"kind"`
	// Key is the cue itself. For a request it is a hash, so that nobody's words are kept.
	Key string `json:"key,omitempty"`
}

// The occasions that are not cues.
const (
	OnRequest = "request"
	OnStart   = "start"
)

// RequestOccasion is the same for requests that differ only in case, order, endings or filler.
func RequestOccasion(request string) Occasion {
	const maxRead = 4 << 10
	terms := words.Terms(strings.ToValidUTF8(request[:min(len(request), maxRead)], ""))
	slices.Sort(terms)
	sum := sha256.Sum256([]byte(strings.Join(slices.Compact(terms), " ")))
	return Occasion{OnRequest, hex.EncodeToString(sum[:8])}
}

// Mark says that a lesson was of no help on some occasion. It has no bearing on guards.
type Mark struct {
	Occasion
	At time.Time `json:"at"`
	By Source    `json:"by"`
}

const (
	// maxMarks bounds a lesson's size. The oldest gives way.
	maxMarks = 100
	// Each mark closes markShare of the gap between the bar and a perfect match.
	// Only countedMarks do, so that a close match always gets through.
	markShare    = 0.1
	countedMarks = 5
)

// MarkedFor reports whether the lesson is to stay away on an occasion.
func (l Lesson) MarkedFor(occasion Occasion) bool {
	return slices.ContainsFunc(l.Marks, func(m Mark) bool { return m.Occasion == occasion })
}

// RaisedBar is the score that the lesson needs where others need bar.
func (l Lesson) RaisedBar(bar float64) float64 {
	return bar + (1-bar)*(1-math.Pow(1-markShare, float64(min(len(l.Marks), countedMarks))))
}

func (l *Lesson) mark(m Mark, undone bool) {
	marks := slices.DeleteFunc(slices.Clone(l.Marks), func(old Mark) bool { return old.Occasion == m.Occasion })
	if !undone {
		marks = append(marks, m)
	}
	l.Marks = append([]Mark(nil), marks[max(0, len(marks)-maxMarks):]...)
}
