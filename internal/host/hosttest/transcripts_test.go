package hosttest

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"rlhf/internal/english"
	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

const notes = "<" + lesson.FrameTag + ">\n- Never use yarn\n</" + lesson.FrameTag + ">"

var (
	request    = Exchange{Prompt: "Add a date library", Commands: []Command{{"npm install dayjs", "added 1 package"}}, Said: "I added dayjs."}
	correction = Exchange{Prompt: "No, use pnpm", Said: "I will."}
)

func (c trial) wantRequest(what string, got lesson.Turn) {
	c.Helper()
	if got.Request != request.Prompt || got.Said != request.Said || len(got.Actions) != 1 || got.Actions[0].Command != request.Commands[0].Line {
		c.Errorf("%s: got %+v", what, got)
	}
}

func (c trial) replay(transcript []byte) (said []host.Utterance, skipped host.Skipped) {
	c.Helper()
	skipped, err := c.host.Replay(host.Filed{Reader: bytes.NewReader(transcript), Path: c.session.Transcript}, func(u host.Utterance) { said = append(said, u) })
	c.must(err)
	return said, skipped
}

func TestLastTurnIsWhatThePromptAnswers(t *testing.T) {
	onEveryHost(t, func(c trial) {
		turn, err := c.host.LastTurn(c.session.Transcript, correction.Prompt)
		if err != nil || turn.Request != "" || turn.Said != "" {
			c.Errorf("with no transcript: got %+v, %v", turn, err)
		}
		if c.NoLiveTranscript {
			return
		}
		earlier := Exchange{Prompt: "List the files", Commands: []Command{{"ls", "go.mod"}}, Said: "There is one."}
		for what, more := range map[string][]Object{
			"before the prompt is written": nil,
			"after the prompt is written":  c.Lines(c.session, 2, correction)[:1],
		} {
			c.record([]Exchange{earlier, request}, more...)
			turn, err := c.host.LastTurn(c.session.Transcript, correction.Prompt)
			c.must(err)
			c.wantRequest(what, turn)
		}
	})
}

func TestReplayVisitsWhatWasTyped(t *testing.T) {
	onEveryHost(t, func(c trial) {
		clean := c.record([]Exchange{request, correction})
		for what, test := range map[string]struct {
			transcript []byte
			want       host.Skipped
		}{
			"clean":            {clean, host.Skipped{}},
			"CRLF, blank":      {bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n\r\n")), host.Skipped{}},
			"no final newline": {bytes.TrimSpace(clean), host.Skipped{}},
			"a cut line":       {slices.Concat(clean, []byte(`{"type":"user","mess`)), host.Skipped{Cut: 1}},
		} {
			said, skipped := c.replay(test.transcript)
			if len(said) != 2 || skipped != test.want {
				c.Fatalf("%s: got %+v, and skipped %+v", what, said, skipped)
			}
			got := said[1]
			if got.Text != correction.Prompt || got.Via != lesson.ViaPrompt || got.Session != c.session.ID || !got.At.Truncate(time.Second).Equal(host.ParseTime(Time)) || got.ID == said[0].ID {
				c.Errorf("%s: got %+v", what, said)
			}
			c.wantRequest(what, got.Turn)
		}
	})
}

func TestOurOwnTextIsNotTheUsers(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, own := range []string{notes, reason} {
			if typed := english.Typed(c.parse(host.Prompt, c.Prompt(own)).Prompt); typed != "" {
				c.Errorf("sent back as a prompt: got %q", typed)
			}
		}

		echoing := request
		echoing.Notes, echoing.Said, echoing.SentBack = notes, notes+request.Said, reason
		said, _ := c.replay(c.record([]Exchange{echoing, correction}))
		if len(said) != 2 || said[0].Text != request.Prompt || said[1].Text != correction.Prompt {
			c.Fatalf("got %+v", said)
		}
		c.wantRequest("the replayed turn", said[1].Turn)

		if c.NoLiveTranscript {
			return
		}
		c.record([]Exchange{echoing})
		turn, err := c.host.LastTurn(c.session.Transcript, correction.Prompt)
		c.must(err)
		c.wantRequest("the last turn", turn)
		if unhooked, _, err := c.host.Unhooked(c.session.Transcript, 0); len(unhooked) > 0 || err != nil {
			c.Errorf("unhooked: got %+v, %v", unhooked, err)
		}
	})
}

func TestCallsVisitsEachCallUnderOneID(t *testing.T) {
	onEveryHost(t, func(c trial) {
		calls := map[string]tool.Call{}
		c.must(c.host.Calls(bytes.NewReader(c.record([]Exchange{request, correction})), func(id string, call tool.Call) { calls[id] = call }))
		if len(calls) != 1 {
			c.Fatalf("got %+v", calls)
		}
		for _, call := range calls {
			if call.Command != request.Commands[0].Line || call.Dir == "" {
				c.Errorf("got %+v", call)
			}
		}
	})
}
