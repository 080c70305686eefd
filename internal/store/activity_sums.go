package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"rlhf/internal/lesson"
)

// The activity table holds three kinds of running sum, told apart by the start
// of their keys: every further table would slow each hook's start.
const (
	lessonKeys  = "l"
	sessionKeys = "s"
	dayKeys     = "d"
)

type lessonSum struct {
	lesson.Usage
	Recent []recall `json:"recent,omitempty"`
	// Open are the blocks that may be taken back, which Usage leaves out.
	Open []time.Time `json:"open,omitempty"`
}

type recall struct {
	Session string `json:"s"`
	At      int64  `json:"t"`
}

type sessionSum struct {
	Prompts int `json:"prompts,omitempty"`
	// Recalled is sorted.
	Recalled []string `json:"recalled,omitempty"`
}

// daySum is one session's activity on one day.
type daySum struct {
	Live     int `json:"live,omitempty"`
	Counted  int `json:"counted,omitempty"`
	Blocks   int `json:"blocks,omitempty"`
	Unparsed int `json:"unparsed,omitempty"`
	SentBack int `json:"sent_back,omitempty"`
	// BlocksBy is by lesson, Open are the blocks that may be taken back, and
	// Old is the last one that came in a line for each guard.
	BlocksBy map[string]int `json:"by,omitempty"`
	Open     []block        `json:"open,omitempty"`
	Old      block          `json:"old,omitzero"`
}

// prompts takes the larger count: the hooks and the transcript saw the same prompts.
func (d daySum) prompts() int { return max(d.Live, d.Counted) }

func sessionDay(at time.Time, sessionHash string) string { return lesson.Day(at) + " " + sessionHash }

// sheet holds the sums of one kind that were read. Like a bufio.Writer it
// keeps its first error.
type sheet[T any] struct {
	store  *Store
	prefix string
	rows   map[string]*T
	err    error
}

func newSheet[T any](s *Store, prefix string) *sheet[T] {
	return &sheet[T]{store: s, prefix: prefix, rows: map[string]*T{}}
}

func (s *sheet[T]) at(key string) *T {
	if s.rows[key] == nil {
		s.rows[key] = new(T)
		var body []byte
		found, err := s.store.index.one("SELECT body FROM activity WHERE key = ?", []any{s.prefix + key}, &body)
		if found {
			err = s.decode(body, s.rows[key])
		}
		s.err = cmp.Or(s.err, err)
	}
	return s.rows[key]
}

func (s *sheet[T]) decode(body []byte, sum *T) error {
	if err := json.Unmarshal(body, sum); err != nil {
		return s.store.index.damaged(err)
	}
	return nil
}

// each visits the saved sums in order, from a key on.
func (s *sheet[T]) each(from string, visit func(key string, sum T)) error {
	var key string
	var body []byte
	const query = "SELECT key, body FROM activity WHERE key >= ? AND key < ? || char(1114111) ORDER BY key"
	return s.store.index.each(query, []any{s.prefix + from, s.prefix}, []any{&key, &body}, func() error {
		var sum T
		err := s.decode(body, &sum)
		visit(key[len(s.prefix):], sum)
		return err
	})
}

func (s *sheet[T]) save() error {
	for _, key := range slices.Sorted(maps.Keys(s.rows)) {
		body, err := json.Marshal(s.rows[key])
		if err := cmp.Or(s.err, err); err != nil {
			return err
		}
		s.err = s.store.index.exec("INSERT INTO activity VALUES (?1, ?2) ON CONFLICT DO UPDATE SET body = ?2", s.prefix+key, string(body))
	}
	return s.err
}

// Usage returns what has been folded of one lesson's activity.
func (s *Store) Usage(id string) (lesson.Usage, error) {
	sums := newSheet[lessonSum](s, lessonKeys)
	usage := sums.at(id).usage()
	return usage, sums.err
}

// Usages returns the usage of every lesson that has any, by id.
func (s *Store) Usages() (map[string]lesson.Usage, error) {
	all := map[string]lesson.Usage{}
	err := newSheet[lessonSum](s, lessonKeys).each("", func(id string, sum lessonSum) { all[id] = sum.usage() })
	return all, err
}

// HasActivity reports whether any has been folded, however long ago it was.
func (s *Store) HasActivity() bool { return s.indexed().Activity.Lines > 0 }

// KnownPrompts counts a session's prompts on the day of at, and on all days.
func (s *Store) KnownPrompts(sessionHash string, at time.Time) (thatDay, inAll int, err error) {
	days, sessions := newSheet[daySum](s, dayKeys), newSheet[sessionSum](s, sessionKeys)
	thatDay, inAll = days.at(sessionDay(at, sessionHash)).prompts(), sessions.at(sessionHash).Prompts
	return thatDay, inAll, cmp.Or(days.err, sessions.err)
}

// SessionDay is what happened in one session on one UTC day.
type SessionDay struct {
	Day, Session string
	// Prompts is 0 where they are not known.
	Prompts, Corrections, Blocks, SentBack, Unparsed int
	// BlocksBy counts a call for each lesson whose guard stopped it.
	BlocksBy map[string]int
}

// byTyping tallies what was typed to an agent, under its sessionDay.
const byTyping Facet = "typed"

func (t tally) addTyped(feedback lesson.Feedback, n int) {
	if feedback.Signal == lesson.Negative && (feedback.Via == lesson.ViaPrompt || feedback.Via == lesson.ViaRejection) {
		t[tallyKey{byTyping, sessionDay(feedback.At, lesson.SessionHash(feedback.Session)), feedback.Signal}] += n
	}
}

// SessionDays returns those from the day of a time on, in order.
func (s *Store) SessionDays(from time.Time) ([]SessionDay, error) {
	found := map[string]SessionDay{}
	daysErr := newSheet[daySum](s, dayKeys).each(lesson.Day(from), func(key string, sum daySum) {
		found[key] = SessionDay{Prompts: sum.prompts(), Blocks: sum.Blocks, BlocksBy: sum.BlocksBy, SentBack: sum.SentBack, Unparsed: sum.Unparsed}
	})
	var key string
	var count int
	const query = "SELECT name, count FROM tally WHERE facet = ? AND name >= ? AND count > 0"
	err := s.index.each(query, []any{string(byTyping), lesson.Day(from)}, []any{&key, &count}, func() error {
		day := found[key]
		day.Corrections = count
		found[key] = day
		return nil
	})
	days := make([]SessionDay, 0, len(found))
	for _, key := range slices.Sorted(maps.Keys(found)) {
		day := found[key]
		day.Day, day.Session, _ = strings.Cut(key, " ")
		days = append(days, day)
	}
	return days, cmp.Or(daysErr, err)
}
