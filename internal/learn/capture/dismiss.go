package capture

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Dismiss records that some words were not feedback. id names the feedback,
// or a lesson that was made from it, which is then forgotten. The records stop
// counting, and the same words are never captured again.
func (c *Capturer) Dismiss(ctx context.Context, id string) (dismissed int, err error) {
	ids := []string{id}
	if _, isFeedback, err := c.mem.Own.Feedback(id); err != nil {
		return 0, err
	} else if !isFeedback {
		forgotten, err := c.mem.Forget(ctx, id)
		if err != nil {
			return 0, err
		}
		ids = forgotten.Feedback
	}
	if len(ids) == 0 {
		return 0, nil
	}
	err = c.mem.Own.Update(ctx, func(tx *store.Tx) error {
		for _, id := range ids {
			feedback, found, err := tx.Feedback(id)
			if err == nil && found && !feedback.Machine {
				dismissed++
				_, err = tx.Record(lesson.Event{Op: lesson.OpDismissed, At: c.mem.Now(), ID: id, Origin: dismissalKey(feedback.Text)})
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return dismissed, err
}

// Readmit takes back the dismissal of some feedback.
func (c *Capturer) Readmit(ctx context.Context, records []lesson.Feedback) error {
	if len(records) == 0 {
		return nil
	}
	return c.mem.Own.Update(ctx, func(tx *store.Tx) error {
		for _, feedback := range records {
			ev := lesson.Event{Op: lesson.OpDismissed, Undone: true, At: c.mem.Now(), ID: feedback.ID, Origin: dismissalKey(feedback.Text)}
			if _, err := tx.Record(ev); err != nil {
				return err
			}
		}
		return nil
	})
}

// dismissalKey is the same whatever the case and punctuation of the words.
func dismissalKey(text string) string {
	sum := sha256.Sum256([]byte(cmp.Or(strings.Join(words.Split(text), " "), text)))
	return "not-feedback:" + hex.EncodeToString(sum[:12])
}

func (c *Capturer) wasDismissed(typed string) bool {
	if !c.mem.Own.Readable() || len(typed) > 4*lesson.MaxFeedbackChars {
		return false
	}
	dismissed, _ := c.mem.Own.Used(dismissalKey(redact.Text(typed))) // a broken index is reported elsewhere
	return dismissed
}
