package capture

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"rlhf/internal/host/specstory"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/memory"
	"rlhf/internal/store/erase"
	"rlhf/internal/words"
)

// notYetLogged leaves out what the log has, and what the user has since taken back.
func (c *Capturer) notYetLogged(past []Past) (fresh []memory.Captured, err error) {
	logged, err := c.LoggedAs(past)
	if err != nil {
		return nil, err
	}
	var erased []string
	for i, one := range past {
		record, known := logged[i]
		text := record.Text
		if !known {
			if one.Drafts, text, err = c.withoutForgotten(one.Feedback); err != nil {
				return nil, err
			}
		}
		if text == erase.Mark {
			erased = append(erased, one.Text)
		} else if !known {
			// A turn quotes the prompt before it, which must stay purged.
			if erase.New(erased...).Concerns(lesson.Feedback{Turn: one.Turn}) {
				one.Turn = lesson.Turn{}
			}
			fresh = append(fresh, memory.Captured{Feedback: one.Feedback})
		}
	}
	return fresh, nil
}

// LoggedAs returns the record of each message that the log has, by its
// index. A prompt that was captured live has a random id, so it is recognised
// by session, words and time. Each record stands for one message only.
func (c *Capturer) LoggedAs(past []Past) (map[int]lesson.Feedback, error) {
	logged, byID, bySession := map[int]lesson.Feedback{}, map[string]int{}, map[string][]int{}
	if !c.mem.Own.Readable() {
		return logged, nil
	}
	for i, one := range past {
		byID[one.ID] = i
		for _, session := range one.Sessions {
			bySession[session] = append(bySession[session], i)
		}
	}
	var worded, wordless []lesson.Feedback
	err := c.mem.Own.EachFeedback(func(record lesson.Feedback) error {
		record.Turn = lesson.Turn{}
		switch i, found := byID[record.ID]; {
		case found:
			logged[i] = record
		case record.Session == "" || bySession[record.Session] == nil:
		case record.Text == erase.Mark:
			wordless = append(wordless, record)
		default:
			worded = append(worded, record)
		}
		return nil
	})
	for _, record := range slices.Concat(worded, wordless) {
		candidates := slices.DeleteFunc(slices.Clone(bySession[record.Session]), func(i int) bool {
			_, taken := logged[i]
			return taken || !couldBe(record, past[i])
		})
		if len(candidates) > 0 {
			gap := func(i int) time.Duration { return past[i].At.Sub(record.At).Abs() }
			logged[slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(gap(a), gap(b)) })] = record
		}
	}
	return logged, err
}

func couldBe(record lesson.Feedback, message Past) bool {
	near := message.Undated || record.At.Sub(message.At).Abs() <= lifecycle.CaptureLag || record.Host == specstory.Host || message.Host == specstory.Host
	return near && (record.Text == erase.Mark || slices.Equal(strings.Fields(record.Text), strings.Fields(words.Clip(message.Text, lesson.MaxFeedbackChars))))
}

// withoutForgotten drops the drafts whose lesson was forgotten after they were
// said. The text it returns is purged if such a lesson's is.
func (c *Capturer) withoutForgotten(said lesson.Feedback) (kept []lesson.Draft, text string, err error) {
	if !c.mem.Own.Readable() {
		return said.Drafts, said.Text, nil
	}
	for _, draft := range said.Drafts {
		l, err := c.mem.Own.Lesson(lesson.IDFor(lesson.Canonical(memory.Clean(draft).Text), 0))
		var history []lesson.Event
		if err == nil && l.Status == lesson.Forgotten {
			history, err = c.mem.Own.History(l.ID)
		}
		switch {
		case err != nil && !errors.Is(err, lesson.ErrNotFound):
			return nil, "", err
		case len(history) == 0 || said.At.After(history[len(history)-1].At):
			kept = append(kept, draft)
		case l.Text == erase.Mark:
			return nil, erase.Mark, nil
		}
	}
	return kept, said.Text, nil
}
