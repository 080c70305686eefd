package rules

import (
	"context"
	"errors"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// strength ranks a written rule below what the user has had to say in person.
const strength = 0.2

// Decide accepts or declines rules exactly as they were listed. Either retires
// the version that was kept, and updates their states.
// A rule with no guard is accepted as a plain lesson,
// for the hosts that do not read its file.
func (b *Book) Decide(ctx context.Context, accept bool, rules []Rule) error {
	if b.mem.Team == nil {
		return memory.ErrNoUserFolder
	}
	if len(rules) == 0 {
		return nil
	}
	if err := b.mem.Team.Create(); err != nil {
		return err
	}
	err := b.mem.Team.InBatches(ctx, "deciding", len(rules), func(tx *store.Tx, i int) error {
		r, now := rules[i], b.mem.Now()
		l := b.mem.Propose(memory.Proposal{Lesson: r.offer.Lesson()}).Lesson
		l.Offer = &lesson.Offer{Channel: channel, ID: r.ID, Digest: r.digest()}
		l.Written = &lesson.Written{File: r.File, Passage: r.passage, ReadBy: r.ReadBy}
		if l.Reviewed, l.Strength = true, strength; !accept {
			l.Status = lesson.Forgotten
		}
		_, err := tx.Record(lesson.Event{Op: lesson.OpCreated, At: now, ID: r.ID, Lesson: &l})
		if r.Kept != nil && r.Kept.ID != r.ID {
			_, retireErr := tx.Record(lesson.Event{Op: lesson.OpSuperseded, At: now, ID: r.Kept.ID, Successor: r.ID})
			err = errors.Join(err, retireErr)
		}
		return err
	})
	if err != nil {
		return err
	}
	held, err := b.held()
	for i, r := range rules {
		r.Kept = nil
		rules[i] = r.given(held[r.ID])
	}
	return err
}
