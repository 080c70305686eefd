package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/host/hosttest"
	"rlhf/internal/lesson"
)

// runHooks times each hook as a cold process, without the model and with it.
func runHooks(opts options) ([]row, error) {
	chosen := slices.DeleteFunc(slices.Concat(hookScenarios, toolScenarios), func(s scenario) bool {
		return !strings.Contains(s.name, opts.only) || s.name == subagentScenario && opts.agent.Delegate == nil
	})
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no scenario has %q in its name; leave out -only to see them all", opts.only)
	}
	projects, err := newProjects(opts, opts.models()...)
	if err != nil {
		return nil, err
	}
	return measure(append([]scenario{emptyProgram}, chosen...), projects, opts.rounds)
}

var emptyProgram = scenario{name: "empty Go program", prepare: func(p *project) (trial, error) {
	return trial{argv: []string{p.tools.empty}, check: silent}, nil
}}

// subagentScenario needs a host that tells hooks a subagent's task.
const subagentScenario = "subagent start"

// No prompt has been seen before, except in the scenario that says so.
var hookScenarios = []scenario{
	{name: "session start", limits: startLimits, prepare: func(p *project) (trial, error) {
		return p.newSession().hook(host.SessionStart, object{"source": "startup"}, p.injects(host.SessionStart, lesson.FrameTag))
	}},
	{name: "neutral prompt, new session", limits: limits{keywordLimit, modelLimit}, prepare: func(p *project) (trial, error) {
		return p.newSession().prompt(p.text.neutralPrompt(), p.neutral)
	}},
	{name: "neutral prompt, long session", limits: limits{keywordLimit, modelLimit}, prepare: inLongSession(func(s session) (trial, error) {
		return s.prompt(s.text.neutralPrompt(), s.neutral)
	})},
	{name: "prompt that recalls", limits: limits{model: modelLimit}, prepare: inLongSession(func(s session) (trial, error) {
		task, wanted := s.relatedTask()
		return s.prompt(task, s.recalls(host.Prompt, wanted))
	})},
	{name: "prompt that recalls, seen before", prepare: inLongSession(func(s session) (trial, error) {
		task, wanted := s.relatedTask()
		if err := s.untimed(s.newSession().prompt(task, s.recalls(host.Prompt, wanted))); err != nil {
			return trial{}, err
		}
		return s.prompt(task, s.recalls(host.Prompt, wanted))
	})},
	{name: "prompt that corrects", limits: writeLimits, prepare: inLongSession(func(s session) (trial, error) {
		text, mark := s.text.correction()
		return s.prompt(text, s.learns(mark))
	})},
	{name: subagentScenario, prepare: inLongSession(func(s session) (trial, error) {
		task, wanted := s.relatedTask()
		if err := s.untimed(s.hook(host.PreTool, s.agent.Delegate("Explore", task), silent)); err != nil {
			return trial{}, err
		}
		return s.hook(host.SubagentStart, object{"agent_id": "a1", "agent_type": "Explore"}, s.recalls(host.SubagentStart, wanted))
	})},
	{name: "stop, nothing to do", prepare: inLongSession(func(s session) (trial, error) {
		return s.hook(host.Stop, nil, silent)
	})},
	{name: "stop after a correction", limits: writeLimits, prepare: inLongSession(func(s session) (trial, error) {
		text, mark := s.text.correction()
		if err := s.untimed(s.prompt(text, s.learns(mark))); err != nil {
			return trial{}, err
		}
		return s.hook(host.Stop, nil, s.viewHolds(mark))
	})},
}

// session is one conversation with the host.
type session struct {
	*project
	id, transcriptPath string
}

// newSession has no transcript yet, as at a real start.
func (p *project) newSession() session {
	p.sessions++
	return session{p, fmt.Sprint("session-", p.sessions), filepath.Join(p.home, "unwritten.jsonl")}
}

// inLongSession starts from the end of a turn, with the transcript read so far
// and the store settled.
func inLongSession(prepare func(session) (trial, error)) func(*project) (trial, error) {
	return func(p *project) (trial, error) {
		s := p.newSession()
		s.transcriptPath = p.transcript
		if err := errors.Join(s.linkTranscript(), s.lookForCompaction(), s.untimed(s.hook(host.Stop, nil, silent))); err != nil {
			return trial{}, err
		}
		return prepare(s)
	}
}

// linkTranscript serves an agent whose payloads leave a hook to find it.
func (s session) linkTranscript() error {
	if s.agent.TranscriptIn == nil {
		return nil
	}
	h, _ := hosts.Named(s.host)
	path := s.agent.TranscriptIn(filepath.Join(s.home, cmp.Or(h.Setup().UserFolder, h.Setup().Folder)), s.id)
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Link(s.transcriptPath, path))
}

// lookForCompaction is what the session's earlier prompts would have done.
func (s session) lookForCompaction() error {
	h, _ := hosts.Named(s.host)
	if _, looks := h.(host.Compactor); !looks {
		return nil
	}
	return s.untimed(s.prompt("go on", s.neutral))
}

func (s session) hook(kind host.Kind, fields object, verify check) (trial, error) {
	stdin, err := s.agent.Payload(hosttest.Session{ID: s.id, Dir: s.dir, Transcript: s.transcriptPath}, kind, fields)
	argv := []string{s.tools.rlhf, "hook", s.host}
	return trial{argv: argv, stdin: stdin, check: verify}, err
}

func (s session) prompt(text string, verify check) (trial, error) {
	return s.hook(host.Prompt, s.agent.Prompt(text), verify)
}

// relatedTask asks about a stored lesson, without stating it as a rule. Its
// prime stride spreads the lessons, and repeats none until all have been used.
func (p *project) relatedTask() (task, wanted string) {
	const stride = 7919
	p.tasks++
	wanted = p.lessons[p.tasks*stride%len(p.lessons)]
	var terms []string
	for _, word := range strings.Fields(wanted)[1:] {
		if len(word) > 3 {
			terms = append(terms, strings.Trim(word, ",;"))
		}
	}
	return "Where is the code for " + strings.Join(terms, " ") + "?", wanted
}
