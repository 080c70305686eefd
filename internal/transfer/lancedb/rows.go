// Package lancedb keeps the legacy skill's two LanceDB tables. The lancedb
// package does the work, in a Python process that no hook ever starts.
package lancedb

import (
	"cmp"
	"strings"
	"time"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Table names a table.
type Table string

// The tables, by their legacy names.
const (
	Feedback Table = "rlhf_feedback"
	Lessons  Table = "lessons_learned"
)

// columns lists each table's columns in their legacy order.
func columns() map[Table][]string {
	return map[Table][]string{
		Feedback: {"id", "type", "feedback_type", "reward", "context", "tags", "full_text", "timestamp", "vector"},
		Lessons:  {"id", "type", "title", "severity", "domain", "tags", "full_text", "timestamp", "vector"},
	}
}

// Row is a row of either table, which keeps only the columns that it has.
type Row struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Tags string `json:"tags"`
	// FullText is what the vector is made from.
	FullText  string    `json:"full_text"`
	Timestamp string    `json:"timestamp"`
	Vector    []float32 `json:"vector"`

	FeedbackType lesson.Signal `json:"feedback_type"`
	Reward       int           `json:"reward"`
	Context      string        `json:"context"`

	Title    string          `json:"title"`
	Severity lesson.Severity `json:"severity"`
	Domain   string          `json:"domain"`
}

// LessonRow is a lesson as the Lessons table holds it, without its vector.
func LessonRow(l lesson.Lesson) Row {
	return Row{
		ID: l.ID, Type: "lesson", Tags: strings.Join(l.Tags, ","), FullText: l.Limited(l.Wording()), Timestamp: timestamp(l.FirstSeen),
		Title: oldfile.NewLessonFile(l).Title, Severity: cmp.Or(l.Severity, lesson.Medium), Domain: cmp.Or(l.Domain, lesson.General),
	}
}

// contextChars is the legacy length of the context column.
const contextChars = 200

// FeedbackRow is feedback as the Feedback table holds it, without its vector.
func FeedbackRow(f lesson.Feedback) Row {
	rewards := map[lesson.Signal]int{lesson.Positive: 1, lesson.Negative: -1}
	return Row{
		ID: f.ID, Type: "feedback", Tags: strings.Join(f.Tags, ","), FullText: f.Text, Timestamp: timestamp(f.At),
		FeedbackType: f.Signal, Reward: rewards[f.Signal], Context: words.Clip(f.Text, contextChars),
	}
}

func timestamp(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format("2006-01-02T15:04:05.000Z")
}
