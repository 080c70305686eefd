package store

import (
	"errors"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// LogCounts describe the feedback log's lines, before anything is set aside.
type LogCounts struct {
	// Valid counts the lines that are one record; the next three are among them.
	Valid          int `json:"valid"`
	Positive       int `json:"positive"`
	Negative       int `json:"negative"`
	MachineNotices int `json:"machine_notices"`
	InvalidLines   int `json:"invalid_lines"`
	// Salvaged counts the whole records found on invalid lines.
	Salvaged   int `json:"salvaged"`
	Duplicates int `json:"duplicates"`
}

func (c *LogCounts) count(line record.Line) {
	if !line.Valid {
		c.InvalidLines++
		c.Salvaged += len(line.Records)
		return
	}
	for _, feedback := range line.Records {
		c.Valid++
		switch feedback.Signal {
		case lesson.Positive:
			c.Positive++
		case lesson.Negative:
			c.Negative++
		}
		if feedback.Machine {
			c.MachineNotices++
		}
	}
}

// LogCounts returns the counts of the feedback log's lines.
func (s *Store) LogCounts() LogCounts { return s.indexed().Log }

// Counts are numbers of feedback records. Total includes rules that were
// stated with neither praise nor blame.
type Counts struct {
	Total    int `json:"total"`
	Positive int `json:"positive"`
	Negative int `json:"negative"`
}

// Facet is a way to break feedback down.
type Facet string

// The facets. ByNothing has the one name "".
const (
	ByNothing  Facet = "all"
	ByScene    Facet = "scene"
	ByDomain   Facet = "domain"
	ByActivity Facet = "action"
	ByOutcome  Facet = "outcome"
)

// tally holds running totals, so that counting never scans the log.
type tally map[tallyKey]int

type tallyKey struct {
	facet  Facet
	name   string
	signal lesson.Signal
}

func (t tally) add(feedback lesson.Feedback, n int) {
	if feedback.Machine {
		return
	}
	t.addFacets("", feedback, n)
	if feedback.Source == lesson.FromAgent {
		t.addFacets(ofAgents, feedback, n)
	} else {
		t.addTyped(feedback, n)
	}
}

// ofAgents starts the facets that hold only what agents gave.
const ofAgents Facet = "agent "

func (t tally) addFacets(whose Facet, feedback lesson.Feedback, n int) {
	t[tallyKey{whose + ByNothing, "", feedback.Signal}] += n
	for facet, name := range map[Facet]string{
		ByScene: feedback.Scene, ByDomain: feedback.Domain, ByActivity: feedback.Activity, ByOutcome: feedback.Outcome,
	} {
		if name != "" {
			t[tallyKey{whose + facet, name, feedback.Signal}] += n
		}
	}
}

func (t tally) save(index *database) error {
	for key, count := range t {
		const upsert = "INSERT INTO tally VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET count = count + ?4"
		if err := index.exec(upsert, string(key.facet), key.name, string(key.signal), count); err != nil {
			return err
		}
	}
	return nil
}

// CountFeedback counts the feedback that people gave, by the names of a facet.
func (s *Store) CountFeedback(facet Facet) (map[string]Counts, error) {
	all := map[string]Counts{}
	var name string
	var signal lesson.Signal
	var count int
	err := s.index.each("SELECT name, signal, count FROM tally WHERE facet = ? AND count > 0", []any{string(facet)}, []any{&name, &signal, &count}, func() error {
		counts := all[name]
		counts.Total += count
		switch signal {
		case lesson.Positive:
			counts.Positive += count
		case lesson.Negative:
			counts.Negative += count
		}
		all[name] = counts
		return nil
	})
	return all, err
}

// CountFeedbackSince counts the feedback that people gave from a time on.
func (s *Store) CountFeedbackSince(since time.Time) (count int, err error) {
	_, err = s.index.one("SELECT count(*) FROM feedback WHERE NOT machine AND at >= ?", []any{since.UnixMilli()}, &count)
	return count, err
}

// FeedbackStats count what people said; machine notices are left out.
type FeedbackStats struct {
	Counts
	ByScene    map[string]Counts `json:"by_scene"`
	ByDomain   map[string]Counts `json:"by_domain"`
	ByActivity map[string]Counts `json:"by_action_type"`
	ByOutcome  map[string]Counts `json:"by_outcome"`
}

// FeedbackStats reads running totals, so its cost does not grow with the log.
func (s *Store) FeedbackStats() (FeedbackStats, error) { return feedbackStats(s.CountFeedback) }

// UserFeedbackStats leaves out what agents gave.
func (s *Store) UserFeedbackStats() (FeedbackStats, error) {
	return feedbackStats(func(facet Facet) (map[string]Counts, error) {
		all, allErr := s.CountFeedback(facet)
		agents, err := s.CountFeedback(ofAgents + facet)
		for name, less := range agents {
			c := all[name]
			if all[name] = (Counts{c.Total - less.Total, c.Positive - less.Positive, c.Negative - less.Negative}); c == less {
				delete(all, name)
			}
		}
		return all, errors.Join(allErr, err)
	})
}

func feedbackStats(countBy func(Facet) (map[string]Counts, error)) (stats FeedbackStats, err error) {
	count := func(facet Facet) map[string]Counts {
		counts, failure := countBy(facet)
		err = errors.Join(err, failure)
		return counts
	}
	stats = FeedbackStats{
		Counts:  count(ByNothing)[""],
		ByScene: count(ByScene), ByDomain: count(ByDomain), ByActivity: count(ByActivity), ByOutcome: count(ByOutcome),
	}
	return stats, err
}
