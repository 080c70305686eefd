package proposal

import (
	"reflect"
	"slices"
	"strings"
	"time"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// matchOwnMessage finds what was already made of the quoted words, so that one
// message gives one lesson, whoever caught it first.
func (c *checker) matchOwnMessage(d *draft) error {
	if d.Text == "" {
		return nil
	}
	var best *lesson.Lesson
	var bestScore float64
	counted := 0
	for _, id := range d.Feedback {
		lessons, err := c.mem.Own.Citing(id)
		if err != nil {
			return err
		}
		for _, l := range lessons {
			// A lesson that has moved to the user's store has this message's evidence already.
			if l.Status == lesson.Promoted && (d.same != nil && d.same.ID == l.ID || c.likeness(d, l) > 0) {
				counted++
			}
			if score := c.likeness(d, l); score > bestScore && !c.claimed[l.ID] {
				best, bestScore = &l, score
			}
		}
	}
	d.Counted = d.Counted || counted >= len(d.Feedback)
	named := func(t target) bool { return best != nil && t.ID == best.ID }
	if best != nil && d.same == nil && !slices.ContainsFunc(d.replaced, named) {
		same, err := c.lookup(best.ID)
		if err != nil {
			return err
		}
		d.same = &same
	} else if best != nil && d.same != nil && !named(*d.same) && best.InForce() && best.Evidence == 1 && !best.Reviewed && !slices.ContainsFunc(d.replaced, named) {
		// The hook took for a new rule what the model knows to be an old one.
		d.Supplants = best.ID
	}
	if d.same == nil {
		return nil
	}
	c.claimed[d.same.ID] = true
	if d.same.Status == lesson.Pending {
		d.replaced, d.same = append(d.replaced, *d.same), nil
		return nil
	}
	l := d.same
	fromThese := len(l.Feedback) > 0 && slices.Contains(d.Feedback, l.Feedback[0])
	untouched := !l.Reviewed && lesson.LastDecided(l.history, lesson.OpEdited, lesson.OpGuarded, lesson.OpPinned).IsZero()
	// A reflection improves on the hook's wording, and leaves the agent's alone.
	if d.Rewords = fromThese && untouched && l.InForce() && (l.WordedBy == c.Author || !byModel(l.Lesson)); d.Rewords && d.Guard == nil && l.Guard != nil {
		if topicOf(forbidden(l.Guard.Checks)...).shared(topicOf(d.Text)) > 0 && len(d.Within) == 0 {
			d.Guard = l.Guard
		}
	}
	// A repeat keeps the old wording, which would belie a narrower guard.
	if !d.Rewords && l.InForce() && c.narrows(d, l.Lesson) {
		d.replaced, d.same = append(d.replaced, *l), nil
	}
	// A faulty guard is no reason to stop enforcing a sound one.
	if d.Rewords && l.Enforced() && len(d.result.Failures) > 0 && len(d.Within) == 0 {
		d.Guard = l.Guard
	}
	return nil
}

// narrows reports whether a draft lets through what a lesson does not.
func (c *checker) narrows(d *draft, l lesson.Lesson) bool {
	if len(d.Within) > 0 && !slices.Equal(d.Within, l.Within) {
		return true
	}
	if d.Guard == nil || l.Guard == nil || d.Guard.State != lesson.GuardOn {
		return false
	}
	return slices.ContainsFunc(d.Guard.Passes, func(example lesson.Example) bool {
		_, stopped := guard.Try(*l.Guard, example, c.mem.Project.Worktree)
		return stopped
	})
}

func byModel(l lesson.Lesson) bool {
	return l.WordedBy == lesson.ByAgent || l.WordedBy == lesson.ByReflection
}

// likeness is above zero if a lesson from the same message is this very rule.
func (c *checker) likeness(d *draft, l lesson.Lesson) float64 {
	old, worded, quoted := topicOf(l.Text), topicOf(d.Text), topicOf(d.Quotes...)
	overlap := max(old.share(worded), worded.share(old))
	sameGuard := d.Guard != nil && l.Guard != nil && reflect.DeepEqual(d.Guard.Checks, l.Guard.Checks)
	switch {
	case l.Status == lesson.Merged || l.Status == lesson.Approved:
		return 0
	case strings.EqualFold(l.Text, d.Text), sameGuard && slices.Equal(l.Within, d.Within):
		return 2
	case !byModel(l):
		// The hook's lesson is a piece of the message: the quoted piece, or another.
		if old.share(quoted) >= 0.5 && (overlap >= 0.5 || quoted.share(old) >= 0.75) {
			return 0.1 + overlap
		}
	case l.WordedBy != c.Author && !slices.Contains(c.Shown, l.ID), l.Status == lesson.Pending, !l.InForce():
		if overlap >= 0.5 && slices.ContainsFunc(l.Quotes, func(quote string) bool { return slices.Contains(d.Quotes, quote) }) {
			return overlap
		}
	}
	return 0
}

// lastWord is when the user last said or decided something about a lesson,
// other than in the quoted messages.
func (d *draft) lastWord(t target) time.Time {
	at := lesson.LastDecided(t.history, lesson.OpEdited, lesson.OpRestored, lesson.OpGuarded, lesson.OpReviewed, lesson.OpPinned)
	if n := len(t.Feedback); t.LastSeen.After(at) && (n == 0 || !slices.Contains(d.Feedback, t.Feedback[n-1])) {
		return t.LastSeen
	}
	return at
}

// droppedAt is when a lesson was forgotten, or when what replaced it was said.
func (c *checker) droppedAt(t target) time.Time {
	if t.Status == lesson.Superseded {
		if successor, err := c.lookup(t.Successor); err == nil {
			return successor.LastSeen
		}
	}
	for _, ev := range slices.Backward(t.history) {
		if ev.Op != lesson.OpForgotten {
			continue
		}
		if n := len(ev.Feedback); n > 0 {
			if record, found, _ := c.mem.Own.Feedback(ev.Feedback[n-1]); found {
				return record.At
			}
		}
		return ev.At
	}
	return t.EndedAt
}

// letLaterWin keeps an old message from overriding what the user has since
// said, forgotten or switched off.
func (c *checker) letLaterWin(d *draft) error {
	for _, t := range d.replaced {
		if t.InForce() && d.lastWord(t).After(d.LastSeen) {
			d.result.Refused = "the user has had a later word on lesson " + t.ID
		}
	}
	dropped, err := c.mem.Dropped()
	if err != nil {
		return err
	}
	for _, l := range dropped {
		if d.same != nil && d.same.ID == l.ID || (d.same == nil || !d.same.InForce()) && d.Text != "" && revives(d, l) {
			t, err := c.lookup(l.ID)
			if err != nil {
				return err
			}
			if c.droppedAt(t).After(d.LastSeen) {
				d.result.Refused = "the user has since dropped this rule, as lesson " + l.ID
			}
		}
	}
	if l := d.same; l != nil && !l.InForce() && l.Status != lesson.Archived {
		// Said again after it was dropped, it starts anew.
		if d.same = nil; d.Text == "" {
			d.Text = l.Text
		}
	}
	return c.keepGuardChoices(d)
}

// revives reports whether a draft is plainly a dropped lesson over again.
func revives(d *draft, dropped lesson.Lesson) bool {
	old, worded := topicOf(dropped.Text), topicOf(d.Text)
	if !slices.Equal(d.Within, dropped.Within) {
		return false
	}
	if d.Guard != nil && dropped.Guard != nil {
		return sharesCheck(*d.Guard, *dropped.Guard)
	}
	return len(old) > 0 && slices.Equal(old, worded)
}

func sharesCheck(a, b lesson.Guard) bool {
	return slices.ContainsFunc(a.Checks, func(check lesson.Check) bool {
		return slices.ContainsFunc(b.Checks, func(other lesson.Check) bool { return reflect.DeepEqual(check, other) })
	})
}

// keepGuardChoices leaves a guard as the user has since set it, and does not
// bring it back under another lesson.
func (c *checker) keepGuardChoices(d *draft) error {
	setSince := func(t target) bool { return lesson.LastDecided(t.history, lesson.OpGuarded).After(d.LastSeen) }
	if d.same != nil && setSince(*d.same) {
		d.Guard, d.KeepsGuard = nil, true
	}
	if d.Guard == nil {
		return nil
	}
	guarded, err := c.mem.Guards()
	for _, e := range guarded {
		if !sharesCheck(*d.Guard, *e.Guard) || e.Guard.State == lesson.GuardOn && e.Guard.Mode == d.Guard.Mode {
			continue
		}
		if t, err := c.lookup(e.ID); err == nil && setSince(t) {
			d.Guard = new(*d.Guard)
			d.Guard.State, d.KeepsGuard = lesson.GuardProposed, true
		}
	}
	return err
}
