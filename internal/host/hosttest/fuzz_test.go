package hosttest

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/jsonl"
)

var fuzzSession = Session{ID: "session-1", Dir: "/shop", Transcript: "/session-1.jsonl"}

// seed adds what each host would write.
func seed(f *testing.F, write func(Fixtures) ([]byte, error)) {
	for _, h := range hosts.All() {
		fixtures, err := For(h.Name())
		if err != nil {
			f.Fatal(err)
		}
		data, err := write(fixtures)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
}

func FuzzPayload(f *testing.F) {
	seed(f, func(x Fixtures) ([]byte, error) { return x.Payload(fuzzSession, host.Prompt, x.Prompt("no")) })
	seed(f, func(x Fixtures) ([]byte, error) { return x.Payload(fuzzSession, host.PreTool, x.Shell("ls")) })
	seed(f, func(x Fixtures) ([]byte, error) {
		return x.Payload(fuzzSession, host.PreTool, x.Replace("a.ts", "a", "b"))
	})
	seed(f, func(x Fixtures) ([]byte, error) {
		fields, _ := x.Finish(Command{"make", "no rule"}, 2)
		return x.Payload(fuzzSession, host.PostTool, fields)
	})
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, h := range hosts.All() {
			event, err := h.Parse(payload)
			if err != nil {
				continue
			}
			if stdout, err := h.Render(event, host.Reply{}); err != nil || len(stdout) > 0 {
				t.Errorf("%s: an empty reply is %q (%v)", h.Name(), stdout, err)
			}
			stdout, err := h.Render(event, host.Reply{Context: event.Prompt, Notice: "n", Decision: host.Ask, Reason: "r"})
			if err != nil || !isJSONLines(stdout) || bytes.Contains(stdout, []byte(`ecision":"allow"`)) {
				t.Errorf("%s: replied %q (%v)", h.Name(), stdout, err)
			}
		}
	})
}

func FuzzTranscript(f *testing.F) {
	seed(f, func(x Fixtures) ([]byte, error) {
		exchange := Exchange{Prompt: "Add it", Commands: []Command{{Line: "ls", Output: "a"}}, Said: "Done", SentBack: "rlhf: test"}
		return jsonl.Encode(append(x.Header(fuzzSession), x.Lines(fuzzSession, 0, exchange)...)...)
	})
	f.Fuzz(func(t *testing.T, transcript []byte) {
		path := filepath.Join(t.TempDir(), "session-1.jsonl")
		if err := os.WriteFile(path, transcript, 0o600); err != nil {
			t.Fatal(err)
		}
		for _, h := range hosts.All() {
			_, replayErr := h.Replay(bytes.NewReader(transcript), func(said host.Utterance) {
				if strings.TrimSpace(said.Text) == "" {
					t.Errorf("%s: replayed no words: %+v", h.Name(), said)
				}
			})
			_, turnErr := h.LastTurn(path, "no")
			_, offset, err := h.Unhooked(path, 0)
			if replayErr != nil || turnErr != nil || err != nil || offset > int64(len(transcript)) {
				t.Fatalf("%s: offset %d of %d (%v, %v, %v)", h.Name(), offset, len(transcript), replayErr, turnErr, err)
			}
			if again, _, _ := h.Unhooked(path, offset); len(again) > 0 {
				t.Errorf("%s: heard twice: %+v", h.Name(), again)
			}
		}
	})
}
