package gemini

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlhf/internal/host"
)

func TestOwnChatsAreNeverReadAndGoOneByOne(t *testing.T) {
	home := t.TempDir()
	t.Setenv("GEMINI_CLI_HOME", home)
	chat := func(folder, id string) string {
		return write(t, filepath.Join(home, ".gemini", "tmp", folder, "chats", "session-2026-01-01T00-00-"+id[:8]+".jsonl"), session)
	}
	id := newOwnSession()
	own, running, users := chat(ownFolder, id), chat(ownFolder+"-1", "running!"), chat("shop", id)
	if got, err := (Host{}).Transcripts(); err != nil || !slices.Equal(got, []string{users}) {
		t.Errorf("listed %q, %v", got, err)
	}
	for id, want := range map[string]int{id: 0, "another": 3} {
		heard := 0
		_, err := Host{}.Replay(strings.NewReader(`{"sessionId":"`+id+`","projectHash":"0"}`+"\n"+session), func(host.Utterance) { heard++ })
		if err != nil || heard != want {
			t.Errorf("session %s: heard %d messages, %v; want %d", id, heard, err, want)
		}
	}
	Host{}.removeOwnChat(id)
	for path, want := range map[string]bool{own: false, running: true, users: true} {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
