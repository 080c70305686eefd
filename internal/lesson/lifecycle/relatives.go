package lifecycle

import (
	"slices"

	"rlhf/internal/lesson"
)

// relatives are the lessons of one ledger that some words repeat and reverse.
type relatives struct {
	same    *stored
	opposed []stored
	// rivals have guards that may clash with that of the words.
	rivals []stored
}

// Repeats reports whether a ledger has an active lesson that says the same as l.
func (s *Step) Repeats(in Ledger, l lesson.Lesson) bool { return s.compareWith(in, l).same != nil }

func (s *Step) compareWith(in Ledger, l lesson.Lesson) (r relatives) {
	for _, other := range s.from(in)(in.Near(l.Text)) {
		if other.ID == l.ID || areApart(l, other.Lesson) {
			continue
		}
		if same, opposite := s.Compare(other.Text, l.Text); same && r.same == nil {
			r.same = &other
		} else if opposite {
			r.opposed = append(r.opposed, other)
		}
	}
	return r
}

// relate takes the proposer's word where it gave one, and compares the rest.
// It gives the proposal the id of the lesson that it repeats, or a free one.
func (s *Step) relate(in Ledger, p *Proposal) relatives {
	free, same := s.identify(in, p.Lesson)
	if named, ok := s.get(in, p.SameAs); ok && canRepeat(named.Lesson) {
		same = &named
	}
	if p.ID = ""; same != nil {
		p.ID, p.Apart = same.ID, append(p.Apart, same.Apart...)
	}
	r := s.compareWith(in, p.compared())
	if same != nil {
		r.same = same
	}
	if r.same == nil {
		r.same = s.bannedForSession(in, p.Guard)
	}
	if p.ID = free; r.same != nil {
		p.ID = r.same.ID
	}
	add := func(l stored) {
		if l.ID != p.ID && !slices.ContainsFunc(r.opposed, func(known stored) bool { return known.ID == l.ID }) {
			r.opposed = append(r.opposed, l)
		}
	}
	// Two rules that each ban what the other asks for are opposite, in whatever words.
	r.rivals = s.rivals(in, p.Guard)
	for _, l := range r.rivals {
		if l.Status == lesson.Active && !areApart(p.compared(), l.Lesson) && s.blocks(l.Lesson, p.Lesson) && s.blocks(p.Lesson, l.Lesson) {
			add(l)
		}
	}
	for _, id := range p.Replaces {
		if l, ok := s.get(in, id); ok && (l.InForce() || l.Status == lesson.Pending) {
			add(l)
		}
	}
	return r
}

// bannedForSession finds a session's lesson that forbids the very same, in whatever words.
func (s *Step) bannedForSession(in Ledger, g *lesson.Guard) *stored {
	if g == nil {
		return nil
	}
	for _, l := range s.from(in)(in.Guarded(lesson.ForOneSession)) {
		if covers(*l.Guard, *g) && covers(*g, *l.Guard) {
			return &l
		}
	}
	return nil
}

// identify derives an id from the text, so that the same words get the same id
// in every store, and are found again even after their lesson has faded.
func (s *Step) identify(in Ledger, l lesson.Lesson) (id string, twin *stored) {
	key := lesson.Canonical(l.Text)
	for attempt := 0; ; attempt++ {
		id = lesson.IDFor(key, attempt)
		holder, taken := s.get(in, id)
		if !taken {
			return id, nil
		}
		if lesson.Canonical(holder.Text) == key && canRepeat(holder.Lesson) && slices.Equal(holder.Within, l.Within) {
			return id, &holder
		}
	}
}

func canRepeat(l lesson.Lesson) bool { return l.InForce() || l.Status == lesson.Archived }

// areApart reports whether two lessons both stand, whatever their words.
func areApart(a, b lesson.Lesson) bool {
	return slices.Contains(a.Apart, b.ID) || slices.Contains(b.Apart, a.ID) || !sameFolders(a.Within, b.Within)
}

func sameFolders(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
