package main

import (
	"os"
	"path/filepath"

	"rlhf/internal/host"
	"rlhf/internal/host/hosttest"
	"rlhf/internal/jsonl"
)

// transcriptBytes is about a long working session.
const transcriptBytes = 4 << 20

type object = hosttest.Object

// writeTranscript writes a conversation in the host's format.
func (p *project) writeTranscript() error {
	transcript, err := jsonl.Encode(p.agent.Header(p.longSession())...)
	for turn := 0; err == nil && len(transcript) < transcriptBytes; turn++ {
		var lines []byte
		lines, err = jsonl.Encode(p.turn(turn)...)
		transcript = append(transcript, lines...)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(p.transcript, transcript, 0o600)
}

func (p *project) longSession() hosttest.Session {
	return hosttest.Session{ID: "long", Dir: p.dir}
}

// turn is a request, some commands with long results, and an answer.
func (p *project) turn(number int) []object {
	exchange := hosttest.Exchange{Prompt: p.text.neutralPrompt(), Said: p.text.prose(5)}
	for call := range 8 {
		exchange.Commands = append(exchange.Commands, hosttest.Command{Line: p.text.expand("{tool} {verb} {path}"), Output: p.text.prose(10 + 15*call)})
	}
	return p.agent.Lines(p.longSession(), number, exchange)
}

// finish returns the event after a command that succeeded, once the transcript
// has what the host writes about it.
func (s session) finish(command string) (trial, error) {
	return s.after(s.agent.Finish(hosttest.Command{Line: command}, 0))
}

func (s session) after(fields object, entries []object) (trial, error) {
	lines, err := jsonl.Encode(entries...)
	if err != nil {
		return trial{}, err
	}
	s.transcriptPath = filepath.Join(s.home, s.id+".jsonl")
	if err := os.WriteFile(s.transcriptPath, lines, 0o600); err != nil {
		return trial{}, err
	}
	return s.hook(host.PostTool, fields, silent)
}
