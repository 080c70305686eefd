package memory

import (
	"reflect"
	"slices"

	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// compiled returns the guard in a proposal. Only a lasting rule in the user's
// own words is enforced at once.
func compiled(said Proposal) *lesson.Guard {
	g := compile.Guard(compile.Input{Text: said.Text, Message: said.Message, Action: said.Action})
	if g == nil {
		return nil
	}
	if g.Within = said.Within; said.Source != lesson.FromUser || !said.Standing && said.Session == "" {
		g.State = lesson.GuardProposed
	}
	return g
}

// guardAgain takes in the guard of a repeat. What the user has switched off is
// proposed again, not forced on them.
func (s *Store) guardAgain(tx *store.Tx, l lesson.Lesson, said Proposal) (lesson.Lesson, error) {
	if said.Counted && !said.byModel() || said.KeepsGuard || !l.InForce() {
		return l, nil
	}
	next := said.Guard
	switch {
	case said.Source == lesson.FromAgent:
		// An agent may mend a guard that waits, on a lesson of its own.
		if VouchedFor(l) || next == nil || !next.ByHand {
			return l, nil
		}
	case said.Rewords && (l.Guard == nil || l.Guard.State != lesson.GuardOff):
	case l.Guard != nil:
		next = s.combined(*l.Guard, next)
	case next == nil && !said.byModel():
		// The first wording may be checkable given what the agent has now done.
		next = compiled(Proposal{Lesson: lesson.Lesson{Draft: l.Draft, Within: l.Within}, Action: said.Action})
	}
	if reflect.DeepEqual(l.Guard, next) {
		return l, nil
	}
	return tx.Record(lesson.Event{Op: lesson.OpGuarded, At: s.Now(), ID: l.ID, Guard: next, Feedback: said.Feedback})
}

// combined is the guard of a lesson that has one, and is said again with another.
func (s *Store) combined(kept lesson.Guard, next *lesson.Guard) *lesson.Guard {
	switch sure := next != nil && next.State == lesson.GuardOn; {
	case kept.State == lesson.GuardOff:
		kept.State = lesson.GuardProposed
	case kept.State == lesson.GuardProposed && (sure || next != nil && next.ByHand):
		return next
	case !sure:
	case next.ByHand:
		// A written guard adds to the one in force, unless its examples rule that one out.
		both := *next
		both.Checks = unionOfChecks(next.Checks, kept.Checks)
		if slices.Equal(kept.Within, next.Within) && len(guard.Prove(both, s.mem.Project.Worktree)) == 0 && len(both.Checks) <= lesson.MaxListed {
			return &both
		}
		return next
	case !kept.ByHand && kept.Mode == next.Mode:
		kept.Checks = unionOfChecks(kept.Checks, next.Checks)
	}
	return &kept
}

// Suspend makes a guard wait for the user, after words that may take its rule back.
func (s *Store) Suspend(tx *store.Tx, l lesson.Lesson, feedback ...string) (outcome Outcome, err error) {
	holder, l, err := s.view().Find(l.ID)
	if err != nil || !l.Enforced() {
		return Outcome{Action: Suspended, Lesson: l, Idle: true}, err
	}
	g := *l.Guard
	g.State = lesson.GuardProposed
	err = s.alongside(tx, holder, func(tx *store.Tx) (err error) {
		l, err = tx.Record(lesson.Event{Op: lesson.OpGuarded, At: s.Now(), ID: l.ID, Guard: &g, Feedback: feedback})
		return err
	})
	return Outcome{Action: Suspended, Lesson: l}, err
}
