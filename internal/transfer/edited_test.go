package transfer

import (
	"encoding/json"
	"strings"
	"testing"

	"rlhf/internal/lesson"
	"rlhf/internal/transfer/backup"
)

func TestEditedParticularsAreTreatedAsAnyOthers(t *testing.T) {
	secret := "ghp_" + strings.Repeat("aB3", 12)
	ev := lesson.Event{Op: lesson.OpEdited, ID: "a", Edit: &lesson.Edit{
		Quotes: &[]string{"never print " + secret}, Cues: &lesson.Cues{Errors: []string{"bad token " + secret}},
	}}
	line, _ := json.Marshal(ev)
	if clean := string(backup.Redact(backup.Journal, line)); strings.Contains(clean, secret) || !strings.Contains(clean, "never print") {
		t.Errorf("the backup has %s", clean)
	}
	if !disown(&ev) || len(*ev.Edit.Quotes) > 0 {
		t.Error("somebody else's edit brought quotes in")
	}
}
