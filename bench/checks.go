package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// recalls wants a lesson. A model may put others first, since all the made-up names look alike to it.
func (p *project) recalls(kind host.Kind, wanted string) check {
	if p.model != "" {
		wanted = lesson.FrameTag
	}
	return p.injects(kind, wanted)
}

// neutral wants nothing learned. A model may find some lesson near enough to recall.
func (p *project) neutral(stdout []byte) error {
	if reply := p.agent.Reply(host.Prompt, stdout); p.model != "" && strings.Contains(reply.Context, lesson.FrameTag) && reply.Notice == "" {
		return nil
	}
	return silent(stdout)
}

func silent(stdout []byte) error {
	if len(stdout) > 0 {
		return fmt.Errorf("want no output, got %s", stdout)
	}
	return nil
}

// injects wants some text for the model, at an event where the agent takes any.
func (p *project) injects(kind host.Kind, text string) check {
	return func(stdout []byte) error {
		if p.agent.TakesContext(kind) && !strings.Contains(p.agent.Reply(kind, stdout).Context, text) {
			return fmt.Errorf("want %q in the context, got %q", text, stdout)
		}
		return nil
	}
}

// learns wants the notice, or the journal's line where the agent shows none.
func (p *project) learns(mark string) check {
	return func(stdout []byte) error {
		if !p.agent.ShowsNotice(host.Prompt) {
			return p.storeHolds("journal.jsonl", mark)
		}
		if !strings.Contains(p.agent.Reply(host.Prompt, stdout).Notice, mark) {
			return fmt.Errorf("want %q in the notice, got %q", mark, stdout)
		}
		return nil
	}
}

func (p *project) viewHolds(mark string) check {
	return func(stdout []byte) error {
		return errors.Join(p.storeHolds("memory_cells.jsonl", mark), silent(stdout))
	}
}

func (p *project) storeHolds(file, mark string) error {
	text, err := os.ReadFile(filepath.Join(p.dir, storeFolder, file))
	if err == nil && !bytes.Contains(text, []byte(mark)) {
		return fmt.Errorf("%s lacks the lesson about %q", file, mark)
	}
	return err
}
