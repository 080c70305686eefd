package erase

import (
	"reflect"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// quotesOf returns the user's sentences that an event holds.
func quotesOf(ev lesson.Event) (quotes []*string) {
	for _, list := range particularsOf(&ev).quotes {
		for i := range *list {
			quotes = append(quotes, &(*list)[i])
		}
	}
	return quotes
}

// particulars points at each list of quotes, cues and examples in an event.
type particulars struct {
	quotes, cues []*[]string
	examples     []*[]lesson.Example
}

func particularsOf(ev *lesson.Event) (p particulars) {
	var cues []*lesson.Cues
	guards := []*lesson.Guard{ev.Guard}
	if l := ev.Lesson; l != nil {
		p.quotes, cues, guards = append(p.quotes, &l.Quotes), append(cues, l.Cues), append(guards, l.Guard)
	}
	if again := ev.Restated; again != nil {
		p.quotes, cues = append(p.quotes, &again.Quotes), append(cues, again.Cues)
	}
	if edit := ev.Edit; edit != nil {
		if cues = append(cues, edit.Cues); edit.Quotes != nil {
			p.quotes = append(p.quotes, edit.Quotes)
		}
	}
	for _, c := range cues {
		if c != nil {
			p.cues = append(p.cues, c.Lists()...)
		}
	}
	for _, g := range guards {
		if g != nil {
			p.examples = append(p.examples, &g.Stops, &g.Passes)
		}
	}
	return p
}

// noteParticulars remembers what an erased lesson may have handed on in a merge.
func (e *Erasure) noteParticulars(ev lesson.Event) {
	p := particularsOf(&ev)
	for _, list := range p.cues {
		e.cues = append(e.cues, *list...)
	}
	for _, list := range p.examples {
		e.examples = append(e.examples, *list...)
	}
}

// gatherHeirs follows a lesson through each merge or approval that it went into.
func (e *Erasure) gatherHeirs(s *store.Store, history []lesson.Event) error {
	for _, ev := range history {
		if ev.Op != lesson.OpMerged && ev.Op != lesson.OpApproved || slices.Contains(e.heirs, ev.Successor) {
			continue
		}
		e.heirs = append(e.heirs, ev.Successor)
		next, err := s.History(ev.Successor)
		if err == nil {
			err = e.gatherHeirs(s, next)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eraseParticulars leaves an event of an erased lesson with none.
func eraseParticulars(ev *lesson.Event) {
	ev.Guard, ev.Mark = nil, nil
	if l := ev.Lesson; l != nil {
		l.Guard, l.Quotes, l.Cues, l.Within, l.Request, l.Marks = nil, nil, nil, nil, nil, nil
		if l.Status == lesson.Pending {
			l.Status = lesson.Forgotten
		}
	}
	if again := ev.Restated; again != nil {
		again.Quotes, again.Cues = nil, nil
	}
	if ev.Edit != nil {
		ev.Edit.Within, ev.Edit.Quotes, ev.Edit.Cues = nil, nil, nil
	}
}

// eraseBorrowed takes out of a lesson that stays whatever quotes an erased one,
// or was merged in from it. It reports whether there was any.
func (e *Erasure) eraseBorrowed(ev *lesson.Event) (changed bool) {
	p, heir := particularsOf(ev), slices.Contains(e.heirs, ev.ID)
	for _, list := range p.quotes {
		changed = drop(list, e.QuotedIn) || changed
	}
	borrowed := func(cue string) bool { return heir && slices.Contains(e.cues, cue) || e.QuotedIn(cue) }
	for _, list := range p.cues {
		changed = drop(list, borrowed) || changed
	}
	if ev.Mark != nil && borrowed(ev.Mark.Key) {
		ev.Mark, changed = nil, true
	}
	if ev.Lesson != nil {
		changed = drop(&ev.Lesson.Marks, func(m lesson.Mark) bool { return borrowed(m.Key) }) || changed
	}
	for _, list := range p.examples {
		changed = drop(list, func(example lesson.Example) bool {
			return heir && slices.ContainsFunc(e.examples, func(other lesson.Example) bool { return reflect.DeepEqual(other, example) }) || slices.ContainsFunc(example.Fields(), func(field *string) bool { return e.QuotedIn(*field) })
		}) || changed
	}
	if l := ev.Lesson; l != nil && l.Request != nil && e.QuotedIn(l.Request.Why) {
		l.Request.Why, changed = Mark, true
	}
	return changed
}

func drop[T any](list *[]T, unwanted func(T) bool) (dropped bool) {
	before := len(*list)
	*list = slices.DeleteFunc(*list, unwanted)
	return len(*list) < before
}

// Quotes points at each list of quotes in an event.
func Quotes(ev *lesson.Event) []*[]string { return particularsOf(ev).quotes }
