package memory

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// captureLag is how far apart a hook and a transcript may date one message.
const captureLag = 10 * time.Minute

// unheard leaves out what the log has, and what the user has since taken back.
func (s *Service) unheard(past []Past) (fresh []Captured, err error) {
	logged, err := s.LoggedAs(past)
	if err != nil {
		return nil, err
	}
	var erased erasure
	for i, one := range past {
		record, known := logged[i]
		text := record.Text
		if !known {
			if one.Drafts, text, err = s.withoutForgotten(one.Feedback); err != nil {
				return nil, err
			}
		}
		if text == purged {
			erased.texts = append(erased.texts, one.Text)
		} else if !known {
			// A turn quotes the prompt before it, which must stay purged.
			if erased.concerns(lesson.Feedback{Turn: one.Turn}) {
				one.Turn = lesson.Turn{}
			}
			fresh = append(fresh, Captured{Feedback: one.Feedback})
		}
	}
	return fresh, nil
}

// LoggedAs returns the record of each message that the log has, by its
// index. A prompt that was captured live has a random id, so it is recognised
// by session, words and time. Each record stands for one message only.
func (s *Service) LoggedAs(past []Past) (map[int]lesson.Feedback, error) {
	logged, byID, bySession := map[int]lesson.Feedback{}, map[string]int{}, map[string][]int{}
	if !s.store.Readable() {
		return logged, nil
	}
	for i, one := range past {
		byID[one.ID] = i
		for _, session := range one.Sessions {
			bySession[session] = append(bySession[session], i)
		}
	}
	var worded, wordless []lesson.Feedback
	err := s.store.EachFeedback(func(record lesson.Feedback) error {
		record.Turn = lesson.Turn{}
		switch i, found := byID[record.ID]; {
		case found:
			logged[i] = record
		case record.Session == "" || bySession[record.Session] == nil:
		case record.Text == purged:
			wordless = append(wordless, record)
		default:
			worded = append(worded, record)
		}
		return nil
	})
	for _, record := range slices.Concat(worded, wordless) {
		candidates := slices.DeleteFunc(slices.Clone(bySession[record.Session]), func(i int) bool {
			_, taken := logged[i]
			return taken || !couldBe(record, past[i].Feedback)
		})
		if len(candidates) > 0 {
			gap := func(i int) time.Duration { return past[i].At.Sub(record.At).Abs() }
			logged[slices.MinFunc(candidates, func(a, b int) int { return cmp.Compare(gap(a), gap(b)) })] = record
		}
	}
	return logged, err
}

func couldBe(record, message lesson.Feedback) bool {
	near := record.At.Sub(message.At).Abs() <= captureLag || record.Host == ExportHost || message.Host == ExportHost
	return near && (record.Text == purged || slices.Equal(strings.Fields(record.Text), strings.Fields(words.Clip(message.Text, lesson.MaxFeedbackChars))))
}

// withoutForgotten drops the drafts whose lesson was forgotten after they were
// said. The text it returns is purged if such a lesson's is.
func (s *Service) withoutForgotten(said lesson.Feedback) (kept []lesson.Draft, text string, err error) {
	if !s.store.Readable() {
		return said.Drafts, said.Text, nil
	}
	for _, draft := range said.Drafts {
		l, err := s.store.Lesson(lessonID(canonical(clean(draft).Text), 0))
		var history []lesson.Event
		if err == nil && l.Status == lesson.Forgotten {
			history, err = s.store.History(l.ID)
		}
		switch {
		case err != nil && !errors.Is(err, lesson.ErrNotFound):
			return nil, "", err
		case len(history) == 0 || said.At.After(history[len(history)-1].At):
			kept = append(kept, draft)
		case l.Text == purged:
			return nil, purged, nil
		}
	}
	return kept, said.Text, nil
}
