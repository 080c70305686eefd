package why

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

// pick chooses among moments, which come and stay newest first.
func (q Question) pick(moments []trace.Moment) (picked []trace.Moment) {
	moments = slices.DeleteFunc(slices.Clone(moments), func(m trace.Moment) bool { return m.Asking || !q.admits(m) })
	wanted := map[int]bool{}
	oldest := 0
	for _, kind := range []trace.Kind{trace.Prompt, trace.Call} {
		for _, i := range q.latest(moments, kind) {
			wanted[i], oldest = true, max(oldest, i)
		}
	}
	// The end of a turn counts if it is no older than the rest, and the start
	// of a session if it is all that there is to tell.
	told := slices.ContainsFunc(moments, func(m trace.Moment) bool { return m.Kind != trace.Start && m.Happened() })
	if stops := q.latest(moments, trace.Stop); len(stops) > 0 && (stops[0] < oldest || len(wanted) == 0) {
		wanted[stops[0]] = true
	}
	if starts := q.latest(moments, trace.Start); len(starts) > 0 && !told {
		wanted[starts[0]] = true
	}
	for i, m := range moments {
		if wanted[i] {
			picked = append(picked, m)
		}
	}
	return picked
}

func (q Question) admits(m trace.Moment) bool {
	ofKind := q.Prompts == q.Calls || q.Prompts && m.Kind == trace.Prompt || q.Calls && m.Kind == trace.Call
	return ofKind && (strings.HasPrefix(m.Session, q.Session) || m.Session == lesson.SessionHash(q.Session))
}

// latest returns the places of the last moments of a kind. Neither the question
// nor a near miss may hide what was last done, so that one always comes too.
func (q Question) latest(moments []trace.Moment, kind trace.Kind) (places []int) {
	first, left, done := true, max(1, q.Count), false
	for i, m := range moments {
		if m.Kind != kind {
			continue
		}
		asking := first && q.ByAgent && kind == trace.Prompt
		switch {
		case len(m.Steps) == 0:
			// The user may be asking about that very silence.
			if first && !asking {
				places = append(places, i)
			}
		case asking:
			places = append(places, i)
		case left > 0 || !done && m.Happened():
			places, left, done = append(places, i), left-1, done || m.Happened()
		}
		// The prompt before the question is the last that the user can mean.
		first, q.ByAgent = asking, false
	}
	return places
}
