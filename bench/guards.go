package main

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

const guardCount = 200

// guardShapes are the flags of `guard add`. Most name git or a file, so that
// the timed calls have guards to load and to check.
var guardShapes = [][]string{
	{"--command", "git {unique} --force"},
	{"--command", "{tool} {unique}"},
	{"--command", "{unique}"},
	{"--command", "{unique} deploy"},
	{"--path", "generated/{unique}/"},
	{"--path", "*.{unique}", "--access", "read"},
	{"--content", "{unique}(", "--path", "*.ts"},
	{"--needs", "test", "--before", "{unique} publish"},
}

var toolScenarios = []scenario{
	{name: "pre-tool, a command that passes", limits: toolLimits, prepare: withGuards(func(s session) (trial, error) {
		return s.hook(host.PreTool, s.agent.Shell("git status && make test"), silent)
	})},
	{name: "pre-tool, a command that is denied", limits: denialLimits, prepare: withGuards(func(s session) (trial, error) {
		return s.hook(host.PreTool, s.agent.Shell("cd web && "+s.forbidden), s.denies)
	})},
	{name: "pre-tool, an edit", limits: toolLimits, prepare: withGuards(func(s session) (trial, error) {
		edit := s.agent.Replace(filepath.Join(s.dir, "web", "app.ts"), s.text.prose(5), s.text.prose(20))
		return s.hook(host.PreTool, edit, silent)
	})},
	{name: "post-tool, a command", limits: toolLimits, prepare: withGuards(func(s session) (trial, error) {
		return s.onceSilent(s.finish("make test"))
	})},
	{name: "post-tool, a read whose lessons are given", limits: toolLimits, prepare: withGuards(func(s session) (trial, error) {
		return s.onceSilent(s.read("web/app.ts", silent))
	})},
	{name: "post-tool, a read that recalls", prepare: withGuards(func(s session) (trial, error) {
		return s.read(s.cuedFile(), s.injects(host.PostTool, lesson.FrameTag))
	})},
	{name: "pre-tool, the first after a change", prepare: withGuards(func(s session) (trial, error) {
		// The lesson stays, so the store grows by one each round.
		text, mark := s.text.correction()
		if err := s.untimed(s.prompt(text, s.learns(mark))); err != nil {
			return trial{}, err
		}
		return s.hook(host.PreTool, s.agent.Shell("ls"), silent)
	})},
}

// read returns the event after the agent has read a file.
func (s session) read(name string, verify check) (trial, error) {
	t, err := s.after(s.agent.Read(filepath.Join(s.dir, name), s.text.prose(100)))
	t.check = verify
	return t, err
}

// cuedFile is one that a lesson waits for.
func (p *project) cuedFile() string {
	for _, text := range p.lessons {
		if paths := p.text.cuesFor(text).Paths; len(paths) > 0 && path.Ext(paths[0]) != "" && !strings.Contains(paths[0], "*") {
			return paths[0]
		}
	}
	return "README.md"
}

// onceSilent repeats a call until the session has had all that it brings.
func (s session) onceSilent(t trial, err error) (trial, error) {
	const most = 20
	for i := 0; err == nil && i < most; i++ {
		var stdout []byte
		if stdout, _, err = s.run(t.stdin, t.argv...); len(stdout) == 0 {
			break
		}
	}
	return t, err
}

func (p *project) denies(stdout []byte) error {
	if p.agent.Reply(host.PreTool, stdout).Decision != host.Deny {
		return fmt.Errorf("want a denial, got %q", stdout)
	}
	return nil
}

// withGuards adds the guards at first need, since that takes a process each.
func withGuards(prepare func(session) (trial, error)) func(*project) (trial, error) {
	return func(p *project) (trial, error) {
		if p.forbidden == "" {
			if _, err := p.addGuards(guardCount); err != nil {
				return trial{}, err
			}
		}
		// The first call after a change to the store has a scenario of its own.
		if err := p.untimed(p.newSession().hook(host.PreTool, p.agent.Shell("ls"), silent)); err != nil {
			return trial{}, err
		}
		return prepare(p.newSession())
	}
}

// addGuards guards lessons that the store has, so that its size stays the same.
// It returns the flags of each guard.
func (p *project) addGuards(count int) (added [][]string, _ error) {
	out, _, err := p.run(nil, p.tools.rlhf, "list", "--json", "-n", strconv.Itoa(count))
	if err != nil {
		return nil, err
	}
	for i, id := range gjson.GetBytes(out, "#.id").Array() {
		flags := slices.Clone(guardShapes[i%len(guardShapes)])
		for j := range flags {
			flags[j] = p.text.expand(flags[j])
		}
		if _, _, err := p.run(nil, append([]string{p.tools.rlhf, "guard", "add", "--mode", "deny", "--lesson", id.Str}, flags...)...); err != nil {
			return nil, fmt.Errorf("add guard %d: %w", i+1, err)
		}
		if i == 0 {
			p.forbidden = flags[1]
		}
		added = append(added, flags)
	}
	return added, nil
}
