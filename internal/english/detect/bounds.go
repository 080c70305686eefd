package detect

import (
	"slices"
	"strings"

	"rlhf/internal/english/detect/linear"
	"rlhf/internal/lesson"
)

const (
	// evenOdds is the least probability of a signal that a message's form settles.
	evenOdds = 0.5
	// A message of up to this many words has no room to take back a verdict.
	verdictWords = 4
)

// bound keeps the promises that must not depend on how training turns out.
func (r reading) bound(p linear.Scores, turn lesson.Turn) linear.Scores {
	praise, blame := r.weigh()
	switch {
	case r.hasCue("thumb-down"):
		return raised(p, linear.Negative, 1)
	case r.hasCue("thumb-up"):
		return raised(p, linear.Positive, 1)
	case praise == 0 && r.corrects(turn):
		return raised(p, linear.Negative, evenOdds)
	case blame == 0 && r.hasCue("verdict-up") && r.text.Len() <= verdictWords:
		return raised(p, linear.Positive, evenOdds)
	case blame < 1 && r.text.Opens(reassurance), r.onlyAsks(turn):
		p[linear.Negative] = 0
	}
	return p
}

// corrects reports a prohibition, a bare "wrong", or a "no" that answers no question.
func (r reading) corrects(turn lesson.Turn) bool {
	return len(r.rules) > 0 && r.rules[0].Corrects ||
		r.hasCue("verdict-down") && r.text.Len() <= verdictWords ||
		r.hasCue("refusal") && r.text.Has("^ , no ,") && !r.text.Opens(reassurance) && !asked(turn)
}

// onlyAsks reports a lone question that holds no reproach. Words of dislike
// don't count there: "is this not needed?" wants to know.
func (r reading) onlyAsks(turn lesson.Turn) bool {
	action, _ := turn.LastAction()
	if turn.Interrupted || action.Rejected || !strings.HasSuffix(r.voice.Text, "?") && !strings.HasSuffix(r.voice.Text, "？") || len(r.voice.Sentences()) > 1 {
		return false
	}
	return !slices.ContainsFunc(r.cues, func(c cue) bool { return c.weight < 0 && c.name != "dislike" && c.name != "symptom" })
}

// raised gives one signal at least this probability, at the other's expense.
func raised(p linear.Scores, head int, least float32) linear.Scores {
	if p[head] < least {
		other := linear.Negative + linear.Positive - head
		p[other] *= (1 - least) / (1 - p[head])
		p[head] = least
	}
	return p
}

func (r reading) hasCue(name string) bool {
	return slices.ContainsFunc(r.cues, func(c cue) bool { return c.name == name })
}

func (c cue) signal() lesson.Signal {
	if c.weight > 0 {
		return lesson.Positive
	}
	return lesson.Negative
}
