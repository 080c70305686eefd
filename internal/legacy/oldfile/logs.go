package oldfile

import (
	"bytes"

	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// ParseLog returns the records of another tool's feedback log.
func ParseLog(data []byte) []lesson.Feedback {
	var records []lesson.Feedback
	for line := range bytes.Lines(data) {
		records = append(records, record.Decode(line).Records...)
	}
	return records
}

// ParsePending returns the praise in pending_cortex_sync.jsonl. The complaints
// in that file are copies of records in the main log.
func ParsePending(data []byte) []lesson.Feedback {
	var praise []lesson.Feedback
	for _, f := range ParseLog(data) {
		if f.Signal == lesson.Positive {
			praise = append(praise, f)
		}
	}
	return praise
}
