package reflection

import (
	"cmp"
	"slices"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
	"rlhf/internal/store/erase"
	"rlhf/internal/words"
)

const (
	// A brief shows this many lessons for their likeness to its messages, and
	// asks cues for this many: the answer is the slow part.
	maxRelated, maxUntidy = 60, 30
	// leastShared is how much of a dropped lesson's words the messages must hold for it to be shown.
	leastShared = 0.5
)

// known is the memory as one brief may show it.
type known struct {
	active  []memory.Entry
	dropped []lesson.Lesson
}

func readKnown(mem *memory.Memory) (k known, err error) {
	if k.active, err = mem.List(memory.Filter{}); err != nil {
		return k, err
	}
	k.active = slices.DeleteFunc(k.active, func(e memory.Entry) bool { return e.Written != nil })
	k.dropped, err = mem.Dropped()
	k.dropped = slices.DeleteFunc(k.dropped, func(l lesson.Lesson) bool {
		return l.Status != lesson.Forgotten || l.Text == erase.Mark || l.Written != nil
	})
	return k, err
}

func lessonKey(id string) string { return "lesson:" + id }

// lacksCues is true of a lesson of the user's own that no reflection has looked at.
func (p *packer) lacksCues(e memory.Entry) bool {
	return e.Cues == nil && e.Offer == nil && !p.done[lessonKey(e.ID)]
}

// chooseLessons returns the lines of the lessons that a brief shows: those made
// from its messages, those that need tidying, then the most alike.
func (p *packer) chooseLessons(b *Brief, k known, space *room) (lines []string) {
	spoken, ids := map[string]bool{}, map[string]bool{}
	var earliest time.Time
	for _, m := range b.messages {
		ids[m.ID], earliest = true, m.At
		for _, term := range words.Terms(m.Text) {
			spoken[term] = true
		}
	}
	untidy := 0
	for _, e := range k.active {
		if untidy < maxUntidy && p.lacksCues(e) {
			untidy, ids[e.ID] = untidy+1, true
		}
	}
	likeness := func(l lesson.Lesson) float64 {
		terms := words.Terms(l.Text)
		return float64(len(slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return !spoken[term] }))) / float64(max(1, len(terms)))
	}
	scores := map[string]float64{}
	for _, e := range k.active {
		scores[e.ID] = likeness(e.Lesson)
		if slices.ContainsFunc(e.Feedback, func(id string) bool { return ids[id] }) {
			scores[e.ID] += 4
		} else if ids[e.ID] {
			scores[e.ID] += 2
		}
	}
	ranked := slices.SortedStableFunc(slices.Values(k.active), func(x, y memory.Entry) int { return cmp.Compare(scores[y.ID], scores[x.ID]) })
	for _, e := range ranked[:min(len(ranked), maxRelated+untidy)] {
		if text := lessonLine(e.Lesson, ids[e.ID]); space.take(text) {
			lines, b.shown = append(lines, text), append(b.shown, e.ID)
			if ids[e.ID] {
				b.untidy = append(b.untidy, e.ID)
			}
		}
	}
	for _, l := range slices.Backward(k.dropped) {
		if text := lessonLine(l, false); len(b.messages) > 0 && l.Request == nil && p.droppedAfter(l, earliest) && likeness(l) >= leastShared && space.take(text) {
			lines = append(lines, text)
		}
	}
	return lines
}

// droppedAfter reports whether a message of this time could bring a forgotten lesson back.
func (p *packer) droppedAfter(l lesson.Lesson, at time.Time) bool {
	_, history, err := p.mem.Lookup(l.ID)
	return err == nil && len(history) > 0 && history[len(history)-1].At.After(at)
}

func lessonLine(l lesson.Lesson, lacksCues bool) string {
	shown := struct {
		ID        string   `json:"id"`
		Text      string   `json:"text"`
		Within    []string `json:"within,omitempty"`
		Said      string   `json:"last_said"`
		Guard     bool     `json:"has_guard,omitempty"`
		LacksCues bool     `json:"lacks_cues,omitempty"`
		Dropped   bool     `json:"dropped,omitempty"`
	}{l.ID, redact.Text(l.Text), l.Within, lesson.Day(l.LastSeen), l.Guard != nil, lacksCues, l.Status == lesson.Forgotten}
	return line(shown)
}
