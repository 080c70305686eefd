package recall

import (
	"slices"
	"time"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
)

// Shortfall says why a lesson that bears on a prompt is not brought up.
type Shortfall string

// The shortfalls.
const (
	UnderBar Shortfall = "weak_match"
	// MarkedHere lessons were unhelpful for this very request. MarkedElsewhere
	// ones would have come, but for the bar that their marks have raised.
	MarkedHere      Shortfall = "marked_here"
	MarkedElsewhere Shortfall = "marked_elsewhere"
	Outnumbered     Shortfall = "outnumbered"
)

// Miss is a lesson that was nearly brought up.
type Miss struct {
	Hit
	Shortfall Shortfall
}

// How many lessons one prompt or task, and one tool call, may bring.
const (
	PerPrompt = 5
	PerCall   = 3
)

const (
	// nearShare is the part of the bar from which a match is worth a mention.
	nearShare = 0.8
	// spare is how many lessons past the limit are looked at.
	spare = 3
)

// Expect has the model start on a prompt that Volunteer is about to get. It reads no index.
func (r *Recaller) Expect(m *english.Message) {
	if r.settings.VectorWeight == 0 || r.encoder.Name() == "" || !r.mem.Own.Exists() {
		return
	}
	if asked := Ask(m); asked != "" && r.understands(asked) {
		r.encoder.Expect(asked)
	}
}

// Volunteer finds lessons for a prompt. Nobody asked for them, so its bar is
// higher than that of Search. It heeds the marks of
// unhelpful recalls, which never hide a lesson from a search, and says what nearly came.
func (r *Recaller) Volunteer(query Query) (hits []Hit, misses []Miss, err error) {
	started, bar := time.Now(), r.threshold(query)
	wider := query
	wider.Threshold, wider.Limit = new(bar*nearShare), query.Limit+spare
	found, err := r.search(wider, r.byCue, r.byAssociation)
	if err != nil {
		return nil, nil, err
	}
	for _, hit := range found {
		switch {
		case len(hit.Marks) > 0 && hit.MarkedFor(lesson.RequestOccasion(query.Text)):
			misses = append(misses, Miss{hit, MarkedHere})
		case hit.Score < bar:
			misses = append(misses, Miss{hit, UnderBar})
		case hit.Score < hit.RaisedBar(bar):
			misses = append(misses, Miss{hit, MarkedElsewhere})
		case len(hits) == query.Limit:
			misses = append(misses, Miss{hit, Outnumbered})
		default:
			hits = append(hits, hit)
		}
	}
	r.noteQuery(query, len(hits), time.Since(started))
	return hits, misses, nil
}

// welcomeAtStart leaves out the lessons that were unhelpful at a session's start.
func welcomeAtStart(lessons []lesson.Lesson) []lesson.Lesson {
	return slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return l.MarkedFor(lesson.Occasion{Kind: lesson.OnStart}) })
}
