package oldfile

import (
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// ParseLog returns the records of another tool's feedback log.
func ParseLog(data []byte) []lesson.Feedback {
	var records []lesson.Feedback
	for _, line := range jsonLines(data) {
		records = append(records, record.Decode(line).Records...)
	}
	return records
}

// ParsePending returns the praise in pending_cortex_sync.jsonl. The complaints
// in that file are copies of records in the main log.
func ParsePending(data []byte) []lesson.Feedback {
	return slices.DeleteFunc(ParseLog(data), func(f lesson.Feedback) bool { return f.Signal != lesson.Positive })
}
