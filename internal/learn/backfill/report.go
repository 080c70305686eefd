package backfill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/learn/capture"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
)

// Report is what a backfill found.
type Report struct {
	DryRun   bool      `json:"dry_run"`
	Projects []Project `json:"projects"`
	// Gone lists the projects that were skipped because their folder is.
	Gone []string `json:"gone"`
	// Elsewhere lists the other projects that the named files concern.
	Elsewhere []string `json:"elsewhere"`
	Failures  []string `json:"failures"`
}

// Project is one project's share of a Report.
type Project struct {
	Root     string `json:"root"`
	Sessions int    `json:"sessions"`
	// Messages counts all that the user typed, and Feedback the feedback in it.
	Messages int `json:"messages"`
	Feedback int `json:"feedback"`
	Negative int `json:"negative"`
	Positive int `json:"positive"`
	// Added is how much of the feedback was new to the store.
	Added int `json:"added"`
	// Learned counts the new lessons in use, and Replaced those overruled.
	Learned  int          `json:"learned"`
	Replaced int          `json:"replaced"`
	Skipped  host.Skipped `json:"skipped_lines"`
	// TrackedHistories counts the SpecStory files left unread because git tracks them.
	TrackedHistories int `json:"tracked_histories"`
	// Prompts is in order of day.
	Prompts  []PromptCount `json:"prompts"`
	MostSaid []Said        `json:"most_said"`
}

// PromptCount is how many prompts were typed in one session on one UTC day,
// feedback or not.
type PromptCount struct {
	Day     string `json:"day"`
	Host    string `json:"host"`
	Session string `json:"session"`
	Count   int    `json:"count"`
}

// Said is a lesson, and how often the user has had to state it.
type Said struct {
	ID    string        `json:"id"`
	Text  string        `json:"text"`
	Times int           `json:"times"`
	First time.Time     `json:"first_seen"`
	Last  time.Time     `json:"last_seen"`
	New   bool          `json:"new"`
	Guard *lesson.Guard `json:"guard,omitempty"`
}

const mostSaidLimit = 10

func (p *Project) count(messages int, prompts map[PromptCount]int) {
	sessions := map[string]bool{}
	for key, count := range prompts {
		key.Count, sessions[key.Session] = count, true
		p.Prompts = append(p.Prompts, key)
	}
	slices.SortFunc(p.Prompts, func(a, b PromptCount) int {
		return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Session, b.Session), cmp.Compare(a.Host, b.Host))
	})
	p.Messages, p.Sessions = messages, len(sessions)
}

func (p *Project) storePrompts(ctx context.Context, activity *report.Activity) error {
	past := make([]report.PastPrompts, len(p.Prompts))
	for i, count := range p.Prompts {
		day, err := time.Parse(time.DateOnly, count.Day)
		if err != nil {
			return err
		}
		past[i] = report.PastPrompts{Day: day, Host: count.Host, Session: count.Session, Count: count.Count}
	}
	return activity.CountPrompts(ctx, past)
}

func (p *Project) summarise(past []capture.Past, done capture.Backfilled, lessons []lesson.Lesson) {
	p.Feedback, p.Added, p.Replaced = len(past), done.Added, done.Replaced
	for _, one := range past {
		if one.Signal == lesson.Negative {
			p.Negative++
		}
		if one.Signal == lesson.Positive {
			p.Positive++
		}
	}
	for i, l := range lessons {
		if done.Created[l.ID] {
			p.Learned++
		}
		if i < mostSaidLimit {
			p.MostSaid = append(p.MostSaid, Said{l.ID, l.Text, l.Evidence, l.FirstSeen, l.LastSeen, done.Created[l.ID], l.Guard})
		}
	}
}

// ParseSince reads a local date, an RFC 3339 time, or an age in days or weeks.
func ParseSince(text string, now time.Time) (time.Time, error) {
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.ParseInLocation(layout, text, now.Location()); err == nil {
			return at, nil
		}
	}
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		number, found := strings.CutSuffix(text, unit)
		if n, err := strconv.ParseUint(number, 10, 16); found && err == nil {
			return now.AddDate(0, 0, -int(n)*days), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is neither a date nor an age; write it like 2026-03-31, 30d or 6w", text)
}
