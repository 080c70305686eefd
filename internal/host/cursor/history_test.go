package cursor

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/host"
)

func message(role, text string) string {
	return fmt.Sprintf(`{"role":%q,"message":{"content":[{"type":"text","text":%q}]}}`, role, text)
}

func prompted(text string) string {
	return message("user", "<timestamp>Monday, Jan 5, 2026, 10:00 AM (UTC)</timestamp>\n<user_query>\n"+text+"\n</user_query>")
}

func spoke(text string) string { return message("assistant", text) }

func TestReplayKeepsOnlyWhatAPersonTyped(t *testing.T) {
	transcript := strings.Join([]string{
		message("user", "<attached_files>\nNever use tabs <user_query>x</user_query>\n</attached_files>\n<user_query>\nAdd a menu\n</user_query>"),
		spoke("Adding it.\n\n[REDACTED]"),
		`{"type":"turn_ended","status":"aborted"}`,
		prompted("No, use flexbox"),
		message("user", "<system_notification>\nA task ended.\n</system_notification>\n<user_query>Always look at it.</user_query>"),
		message("user", "<timestamp>Monday, Jan 5, 2026, 10:00 AM (UTC)</timestamp>"),
		prompted("rlhf: The user's rule is “Never use npm”."),
		prompted("A menu\n\nImplement the plan as specified, it is attached for your reference. Do NOT edit the plan file itself."),
		`{"type":"of_a_later_version"}`,
	}, "\n")
	var said []host.Utterance
	skipped, err := Host{}.Replay(strings.NewReader(transcript), func(u host.Utterance) { said = append(said, u) })
	if err != nil || skipped != (host.Skipped{Unknown: 1}) || len(said) != 3 {
		t.Fatalf("got %+v, and skipped %+v (%v)", said, skipped, err)
	}
	if said[0].Text != "Add a menu" || said[2].Text != "Implement the plan." || !said[2].At.After(said[1].At) {
		t.Errorf("got %+v", said)
	}
	if turn := said[1].Turn; turn.Request != "Add a menu" || turn.Said != "Adding it." || !turn.Interrupted {
		t.Errorf("got %+v", turn)
	}
}

func TestAStampKeepsItsZone(t *testing.T) {
	want := time.Date(2026, time.January, 5, 10, 0, 0, 0, time.UTC)
	for _, clock := range []string{"10:00 AM (UTC)", "3:30\u202fPM (UTC+5:30)", "6:30 AM (UTC-3:30)", "2:00 AM (UTC-8)"} {
		if got := parseStamp("Monday, Jan 5, 2026, " + clock); !got.Equal(want) {
			t.Errorf("%s: got %v", clock, got)
		}
	}
}

func TestAFolderIsFoundByItsSlug(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		top := outer.TempDir()
		name := filepath.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "a-b", ".c", "my shop", "v1.2_x", "語"}), 1, 4).Draw(t, "names")...)
		dir := filepath.Dir(write(outer, filepath.Join(top, name, "file")))
		if got := foldersWithSlug(top, slug(name)); got.holding(dir) != dir {
			t.Fatalf("%s is not among %q", dir, got)
		}
	})
}

func TestFoldersThatShareASlugAreNotGuessedAt(t *testing.T) {
	top := t.TempDir()
	hyphenated, nested := write(t, filepath.Join(top, "my-shop", "a.go")), write(t, filepath.Join(top, "my", "shop", "a.go"))
	folder := filepath.Join(t.TempDir(), slug(filepath.Dir(nested)))
	transcript := write(t, filepath.Join(folder, "agent-transcripts", "c1", "c1.jsonl"), prompted("Hello"))
	if got := projectOf(transcript); isFolder(got) {
		t.Errorf("with no sign: got %s", got)
	}
	write(t, transcript, fmt.Sprintf(`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"Read","input":{"path":%q}}]}}`, nested))
	if got := projectOf(transcript); got != filepath.Dir(nested) {
		t.Errorf("by a call: got %s", got)
	}
	write(t, filepath.Join(folder, ".workspace-trusted"), fmt.Sprintf(`{"workspacePath":%q}`, filepath.Dir(hyphenated)))
	if got := projectOf(transcript); got != filepath.Dir(hyphenated) {
		t.Errorf("by the marker: got %s", got)
	}
}
