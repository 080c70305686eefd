package store

import (
	"fmt"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
)

// ActivityLog records prompts, recalls and blocks. Sync never reads it.
const ActivityLog = "activity.jsonl"

// AppendActivity adds records in one write, with no lock and no wait for the
// disk. It drops them if there is no store to take them.
func (s *Store) AppendActivity(records []lesson.Activity) error {
	if len(records) == 0 || !s.Exists() {
		return nil
	}
	if err := jsonl.NoteValues(s.Path(ActivityLog), records...); err != nil && !IsReadOnly(err) {
		return fmt.Errorf("record activity: %w", err)
	}
	return nil
}
