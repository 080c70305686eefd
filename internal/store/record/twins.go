package record

import (
	"time"

	"rlhf/internal/lesson"
)

const (
	// twinGap is the longest that the legacy hook took between its two writes.
	twinGap = 5 * time.Second
	// localTimeWriter is the action type of the script that wrote no zone.
	localTimeWriter = "user_feedback"
)

// Twins reports whether two neighbouring records are one prompt that the
// legacy hook logged twice: with both signs, or through both of its scripts.
func Twins(earlier, later lesson.Feedback) bool {
	if earlier.Via != lesson.ViaLegacy || later.Via != lesson.ViaLegacy ||
		earlier.Text == "" || earlier.Text != later.Text ||
		earlier.At.IsZero() || later.At.IsZero() || earlier.Machine || later.Machine {
		return false
	}
	gap := later.At.Sub(earlier.At).Abs()
	if (earlier.Activity == localTimeWriter) == (later.Activity == localTimeWriter) {
		return earlier.Signal != later.Signal && gap <= twinGap
	}
	// The log may be read in another zone than it was written in, and zones
	// differ by quarters of an hour.
	return gap <= 26*time.Hour && (gap-gap.Round(15*time.Minute)).Abs() <= twinGap
}
