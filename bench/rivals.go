package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// rivals are the folders of two Claude Code plugins that hook the same events,
// and the interpreter that runs them.
type rivals struct{ hookify, claudeReflect, python string }

// contest is one of rlhf's scenarios, with the others' scripts for its event.
type contest struct {
	scenario               string
	hookify, claudeReflect string
	denied, corrects       bool
}

var contests = []contest{
	{scenario: "pre-tool, a command that passes", hookify: "pretooluse.py"},
	{scenario: "pre-tool, a command that is denied", hookify: "pretooluse.py", denied: true},
	{scenario: "pre-tool, an edit", hookify: "pretooluse.py"},
	{scenario: "post-tool, a command", hookify: "posttooluse.py", claudeReflect: "post_commit_reminder.py"},
	{scenario: "neutral prompt, long session", hookify: "userpromptsubmit.py", claudeReflect: "capture_learning.py"},
	{scenario: sharedCorrection.name, claudeReflect: "capture_learning.py", corrects: true},
	{scenario: "stop, nothing to do", hookify: "stop.py"},
}

// sharedCorrection keeps to one verb, since claude-reflect takes "check the" and the like for a task.
var sharedCorrection = scenario{name: "prompt that corrects", prepare: inLongSession(func(s session) (trial, error) {
	mark := s.text.word("unique")
	return s.prompt(s.text.expand("No, that's wrong. From now on always rebuild the "+mark+" {area} {noun} before {when} {unique}."), s.learns(mark))
})}

// runRivals times rlhf and the plugins on the same payloads, with one rule and with many.
func runRivals(opts options) (rows []row, err error) {
	r := opts.rivals
	if err := r.locate(opts.python); err != nil {
		return nil, err
	}
	suite, err := r.scenarios()
	if err != nil {
		return nil, err
	}
	for _, count := range []int{1, guardCount} {
		projects, err := newProjects(opts, opts.model)
		if err != nil {
			return nil, err
		}
		for _, p := range projects {
			if err := errors.Join(r.addRules(p, count), r.checkCommitReminder(p)); err != nil {
				return nil, err
			}
		}
		measured, err := measure(suite, projects, opts.rounds)
		if err != nil {
			return nil, err
		}
		for _, each := range measured {
			each.Scenario = fmt.Sprintf("%s (rules: %d)", each.Scenario, count)
			rows = append(rows, each)
		}
	}
	return rows, nil
}

// locate finds the interpreter behind any shim or virtual environment, which would only slow the plugins down.
func (r *rivals) locate(python string) error {
	if r.hookify == "" || r.claudeReflect == "" {
		return errors.New("this suite needs -hookify and -claude-reflect, the folders of those plugins")
	}
	for _, dir := range []*string{&r.hookify, &r.claudeReflect} {
		*dir, _ = filepath.Abs(*dir)
		if _, err := os.Stat(filepath.Join(*dir, "hooks", "hooks.json")); err != nil {
			return fmt.Errorf("%s is not a plugin's folder: %w", *dir, err)
		}
	}
	out, err := exec.Command(cmp.Or(python, "python3"), "-c", "import sys; print(sys._base_executable); print(sys.version.split()[0])").Output()
	if err != nil {
		return fmt.Errorf("find Python: %w; name one with -python", err)
	}
	program, version, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
	r.python = strings.TrimSpace(program)
	log.Printf("the plugins run on %s, version %s", r.python, version)
	return nil
}

func (r rivals) scenarios() ([]scenario, error) {
	suite := []scenario{emptyProgram, {name: "empty Python program", prepare: func(*project) (trial, error) {
		return trial{argv: []string{r.python, "-c", "pass"}, check: silent}, nil
	}}}
	known := slices.Concat([]scenario{sharedCorrection}, hookScenarios, toolScenarios)
	for _, c := range contests {
		i := slices.IndexFunc(known, func(s scenario) bool { return s.name == c.scenario })
		if i < 0 {
			return nil, fmt.Errorf("no scenario is called %q", c.scenario)
		}
		suite = append(suite, r.entrants(c, known[i])...)
	}
	return suite, nil
}

// entrants give each plugin the very payload that rlhf has just had.
func (r rivals) entrants(c contest, ours scenario) []scenario {
	var payload []byte
	all := []scenario{{name: "rlhf: " + c.scenario, prepare: func(p *project) (trial, error) {
		t, err := ours.prepare(p)
		payload = t.stdin
		return t, err
	}}}
	if c.hookify != "" {
		all = append(all, scenario{name: "hookify: " + c.scenario, prepare: func(p *project) (trial, error) {
			if c.denied {
				return r.hookifyHook(c.hookify, payload, p.denies), nil
			}
			return r.hookifyHook(c.hookify, payload, emptyObject), nil
		}})
	}
	if c.claudeReflect != "" {
		all = append(all, scenario{name: "claude-reflect: " + c.scenario, prepare: func(p *project) (trial, error) {
			if c.corrects {
				return r.reflectHook(c.claudeReflect, payload, p.queued(gjson.GetBytes(payload, "prompt").Str)), nil
			}
			return r.reflectHook(c.claudeReflect, payload, silent), nil
		}})
	}
	return all
}

func (r rivals) hookifyHook(script string, payload []byte, verify check) trial {
	return trial{argv: []string{r.python, filepath.Join(r.hookify, "hooks", script)}, stdin: payload, check: verify, env: []string{"CLAUDE_PLUGIN_ROOT=" + r.hookify}}
}

func (r rivals) reflectHook(script string, payload []byte, verify check) trial {
	return trial{argv: []string{r.python, filepath.Join(r.claudeReflect, "scripts", script)}, stdin: payload, check: verify}
}

// emptyObject is how hookify passes a call. It reports its own failures in the reply.
func emptyObject(stdout []byte) error {
	if string(bytes.TrimSpace(stdout)) != "{}" {
		return fmt.Errorf("want {}, got %q", stdout)
	}
	return nil
}

func (p *project) queued(prompt string) check {
	return func([]byte) error {
		queue, err := os.ReadFile(filepath.Join(p.home, ".claude", "learnings-queue.json"))
		if err == nil && gjson.GetBytes(queue, "@reverse.0.message").Str != prompt {
			err = fmt.Errorf("claude-reflect did not queue %q", prompt)
		}
		return err
	}
}

// checkCommitReminder shows that the script which is timed while silent does speak.
func (r rivals) checkCommitReminder(p *project) error {
	t, err := p.newSession().finish("git commit -m Done")
	return p.untimed(r.reflectHook("post_commit_reminder.py", t.stdin, p.injects(host.PostTool, "/reflect")), err)
}

// addRules gives rlhf guards and hookify their twins, and has both stop a call of each shape.
func (r rivals) addRules(p *project, count int) error {
	guards, err := p.addGuards(count)
	if err != nil {
		return err
	}
	for i, flags := range guards {
		rule := hookifyRuleFor(flags)
		if err := os.WriteFile(filepath.Join(p.dir, ".claude", fmt.Sprintf("hookify.rule-%d.local.md", i)), rule.file(i, p.lessons[i]), 0o600); err != nil {
			return err
		}
		if i >= len(guardShapes) {
			continue
		}
		t, err := p.newSession().hook(host.PreTool, rule.breach(p), p.denies)
		if err := errors.Join(p.untimed(t, err), p.untimed(r.hookifyHook("pretooluse.py", t.stdin, p.denies), nil)); err != nil {
			return fmt.Errorf("the rule %v: %w", flags, err)
		}
	}
	return nil
}
