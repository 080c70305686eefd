// Package export writes lessons and feedback in the formats of other tools.
package export

import (
	"strconv"
	"strings"
	"time"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
)

// Cell is a named value: a string, int, float64, bool or time.Time. The zero
// time is one that is not known.
type Cell struct {
	Name  string
	Value any
}

// Row is a lesson or a feedback record. All rows of a table have the same names and types.
type Row []Cell

// Table writes rows in some format. Close completes the output.
type Table interface {
	Add(Row) error
	Close() error
}

// LessonRow flattens a lesson.
func LessonRow(l lesson.Lesson, salience float64) Row {
	var rule, state string
	if l.Guard != nil {
		rule, state = redact.Text(guard.Describe(*l.Guard)), string(l.Guard.State)
	}
	return Row{
		{"id", l.ID}, {"text", l.Text}, {"mistake", l.Mistake}, {"type", string(l.Type)}, {"scene", l.Scene},
		{"tags", strings.Join(l.Tags, ", ")}, {"severity", string(l.Severity)}, {"source", string(l.Source)},
		{"status", string(l.Status)}, {"successor", l.Successor}, {"standing", l.Standing}, {"pinned", l.Pinned},
		{"reviewed", l.Reviewed}, {"salience", salience}, {"evidence", l.Evidence}, {"guard", rule}, {"guard_state", state},
		{"first_seen", l.FirstSeen}, {"last_seen", l.LastSeen}, {"within", redact.Text(strings.Join(l.Within, ", "))},
	}
}

// FeedbackRow flattens a feedback record.
func FeedbackRow(f lesson.Feedback) Row {
	action, _ := f.Turn.LastAction()
	return Row{
		{"id", f.ID}, {"text", f.Text}, {"timestamp", f.At}, {"signal", string(f.Signal)}, {"intensity", f.Intensity},
		{"source", string(f.Source)}, {"via", string(f.Via)}, {"host", f.Host}, {"scene", f.Scene},
		{"tags", strings.Join(f.Tags, ", ")}, {"outcome", f.Outcome}, {"severity", string(f.Severity)},
		{"request", f.Turn.Request}, {"said", f.Turn.Said},
		{"last_action", strings.Join(strings.Fields(action.Tool+" "+action.Command+" "+action.Path), " ")}, {"set_aside", f.Machine},
	}
}

func (c Cell) String() string {
	switch value := c.Value.(type) {
	case string:
		return strings.ToValidUTF8(value, "\uFFFD")
	case int:
		return strconv.Itoa(value)
	case float64:
		return strconv.FormatFloat(value, 'f', 3, 64)
	case bool:
		return strconv.FormatBool(value)
	case time.Time:
		if !value.IsZero() {
			return value.UTC().Format(time.RFC3339)
		}
	}
	return ""
}
