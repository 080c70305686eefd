package oldfile

import (
	"cmp"
	"time"

	"rlhf/internal/lesson"
)

// RecentPatterns is how many records a summary lists.
const RecentPatterns = 10

// Tally counts feedback by its sign.
type Tally struct {
	Positive int `json:"positive"`
	Negative int `json:"negative"`
}

// Summary is feedback-summary.json. It is only ever written: the legacy
// counters often disagree with the log.
type Summary struct {
	Total int `json:"totalFeedback"`
	Tally
	ByDomain    map[string]Tally `json:"byDomain"`
	ByAction    map[string]Tally `json:"byActionType"`
	Recent      []Pattern        `json:"recentPatterns"`
	LastUpdated string           `json:"lastUpdated"`
}

// Pattern is a recent piece of feedback in a summary.
type Pattern struct {
	ID        string        `json:"id"`
	Signal    lesson.Signal `json:"feedback"`
	Domain    string        `json:"domain"`
	Timestamp string        `json:"timestamp"`
}

// NewSummary returns a summary with no counts yet, for the latest feedback,
// newest first.
func NewSummary(latest []lesson.Feedback, now time.Time) Summary {
	s := Summary{
		ByDomain: map[string]Tally{}, ByAction: map[string]Tally{}, Recent: []Pattern{},
		LastUpdated: now.UTC().Format(millisLayout),
	}
	for _, f := range latest {
		if f.Signal != lesson.None && len(s.Recent) < RecentPatterns {
			s.Recent = append(s.Recent, Pattern{f.ID, f.Signal, cmp.Or(f.Domain, lesson.General), f.At.UTC().Format(millisLayout)})
		}
	}
	return s
}

// Render returns the contents of the file.
func (s Summary) Render() ([]byte, error) { return indented(s) }
