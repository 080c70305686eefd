package reflection

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/learn/capture"
	"rlhf/internal/learn/rules"
	"rlhf/internal/learn/typed"
	"rlhf/internal/lesson"
	"rlhf/internal/store/erase"
	"rlhf/internal/words"
)

// message is one that the user typed, redacted.
type message struct {
	lesson.Feedback
	// Keys name it by its id, which a resumed session keeps, and by its place in
	// its session, on which a hook and a transcript agree.
	Keys []string `json:"keys"`
}

// places counts how often each session has had the same words.
type places map[string]int

func (seen places) keysOf(m lesson.Feedback) []string {
	place := m.Session + "\x00" + words.OneLine(m.Text)
	seen[place]++
	return []string{fmt.Sprintf("%.8x", sha256.Sum256([]byte(m.ID))), fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, place, "\x00", seen[place])))}
}

// Gather finds the messages that nobody has reflected on, newest first.
func (r *Reflection) Gather() error {
	past, report, err := backfill.Messages(r.capturer, backfill.Options{Dir: r.mem.Project.Worktree, Paths: r.options.Paths, Progress: r.options.Progress})
	if err != nil {
		return err
	}
	if r.Read = report; r.options.Rules && len(r.options.Paths) == 0 {
		if r.unread, err = rules.New(r.mem).Unread(); err != nil {
			return err
		}
	}
	var keys [][]string
	seen, transcribed := places{}, map[string]bool{}
	for _, m := range past {
		keys = append(keys, seen.keysOf(m.Feedback))
		transcribed[keys[len(keys)-1][1]] = true
	}
	if clear(seen); len(r.options.Paths) == 0 {
		// A transcript may lag behind its session, or be switched off.
		for _, m := range typed.Current(r.mem.Project, r.mem.Now()) {
			if own := seen.keysOf(m); !transcribed[own[1]] {
				past, keys = append(past, capture.Past{Feedback: m, Sessions: []string{m.Session}}), append(keys, own)
			}
		}
	}
	logged, err := r.capturer.LoggedAs(past)
	if err != nil {
		return err
	}
	for i, m := range slices.Backward(past) {
		record, isLogged := logged[i]
		if isLogged {
			m.ID, m.At = record.ID, cmp.Or(record.At, m.At)
		}
		withdrawn := isLogged && (record.Machine || record.Text == erase.Mark)
		done := slices.ContainsFunc(keys[i], func(key string) bool { return r.cursor.done[key] })
		if withdrawn || done || english.ReadTyped(m.Text).Voice().Text == "" || r.options.Host != "" && m.Host != r.options.Host {
			continue
		}
		r.waiting = append(r.waiting, message{m.Feedback, keys[i]})
	}
	slices.SortStableFunc(r.waiting, func(a, b message) int { return b.At.Compare(a.At) })
	if r.tidier = r.options.Host; len(r.waiting) > 0 {
		r.tidier = r.waiting[0].Host
	}
	return nil
}
