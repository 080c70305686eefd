package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/host/hosttest"
	"rlhf/internal/jsonl"
)

const storeFolder = ".claude/memory"

// project is a scratch repository with a full store and a home of its own.
type project struct {
	tools                 programs
	host                  string
	agent                 hosttest.Fixtures
	dir, home, transcript string
	lessons               []string
	text                  *generator
	sessions, tasks       int
	// model is the value of RLHF_MODEL, and is empty for keywords alone.
	model string
	// forbidden is a command that a guard denies, once there are guards.
	forbidden string
}

// newProjects returns a project with a full store for each model and size.
func newProjects(opts options, models ...string) ([]*project, error) {
	tools, err := buildPrograms(opts)
	if err != nil {
		return nil, err
	}
	var projects []*project
	for _, model := range models {
		for _, size := range opts.sizes {
			p, err := newProject(tools, opts, model, size)
			if err == nil {
				err = p.fillStore(opts.keep)
			}
			if err != nil {
				return nil, fmt.Errorf("set up %d lessons: %w", size, err)
			}
			projects = append(projects, p)
		}
	}
	return projects, nil
}

// newProject has its lessons, but has not learned them yet.
func newProject(tools programs, opts options, model string, size int) (*project, error) {
	root, err := os.MkdirTemp(opts.scratch, "run-")
	if err != nil {
		return nil, err
	}
	p := &project{
		tools: tools, host: opts.host, agent: opts.agent, model: model, text: newGenerator(1),
		dir: filepath.Join(root, "project"), home: filepath.Join(root, "home"), transcript: filepath.Join(root, "transcript.jsonl"),
	}
	p.lessons = p.text.lessons(size)
	return p, errors.Join(os.MkdirAll(p.home, 0o700), p.createRepository(), p.writeTranscript())
}

// fillStore works on a copy of the store in stores, so that what the hooks
// write never carries over to the next run.
func (p *project) fillStore(stores string) error {
	store, kept := filepath.Join(p.dir, storeFolder), filepath.Join(stores, fmt.Sprint("cued-", len(p.lessons)))
	if p.model != "" {
		kept += "-" + filepath.Base(p.model)
	}
	_, err := os.Stat(kept)
	if err == nil {
		err = os.CopyFS(store, os.DirFS(kept))
	} else if _, err = p.learn(); err == nil {
		err = os.CopyFS(kept, os.DirFS(store))
	}
	if err != nil {
		return err
	}
	if err := p.checkStore(); err != nil {
		return fmt.Errorf("%w; if %s is from an older version, delete it", err, kept)
	}
	return nil
}

// command passes on none of the user's settings, for rlhf or for git.
func (p *project) command(stdin []byte, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin = p.dir, bytes.NewReader(stdin)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.home, "RLHF_HOME=" + p.home, "GIT_CONFIG_NOSYSTEM=1",
		"RLHF_PYTHON=" + p.tools.python, "RLHF_MODEL=" + cmp.Or(p.model, "none"),
	}
	return cmd
}

func (p *project) run(stdin []byte, argv ...string) (stdout, stderr []byte, err error) {
	return p.runWith(nil, stdin, argv...)
}

func (p *project) runWith(env []string, stdin []byte, argv ...string) (stdout, stderr []byte, err error) {
	var messages bytes.Buffer
	cmd := p.command(stdin, argv...)
	cmd.Env, cmd.Stderr = append(cmd.Env, env...), &messages
	if stdout, err = cmd.Output(); err != nil {
		err = fmt.Errorf("%v: %w\n%s", argv, err, &messages)
	}
	return stdout, messages.Bytes(), err
}

// createRepository leaves a feature branch with a few uncommitted changes.
func (p *project) createRepository() error {
	const tracked, changed = 300, 6
	paths := make([]string, tracked)
	for i := range paths {
		paths[i] = filepath.Join(p.dir, p.text.expand("{path}"))
		if err := errors.Join(os.MkdirAll(filepath.Dir(paths[i]), 0o700), os.WriteFile(paths[i], []byte(p.text.prose(10)), 0o600)); err != nil {
			return err
		}
		// Git reads every file that is as new as its index.
		if err := os.Chtimes(paths[i], time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			return err
		}
	}
	for _, args := range [][]string{
		{"init", "-q"}, {"checkout", "-q", "-b", "fix/billing-migration"}, {"add", "."},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-q", "-m", "Start"},
	} {
		if _, _, err := p.run(nil, append([]string{"git"}, args...)...); err != nil {
			return err
		}
	}
	for _, path := range paths[:changed] {
		if err := os.WriteFile(path, []byte(p.text.prose(12)), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (p *project) learn() (time.Duration, error) {
	records := make([]object, len(p.lessons))
	for i, text := range p.lessons {
		records[i] = object{"text": text, "cues": p.text.cuesFor(text)}
	}
	lines, err := jsonl.Encode(records...)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	if _, _, err = p.run(lines, p.tools.rlhf, "learn", "-"); err != nil {
		return 0, err
	}
	took := time.Since(started)
	log.Printf("learned %d lessons in %.1f s", len(records), took.Seconds())
	return took, nil
}

func (p *project) checkStore() error { return errors.Join(p.checkCount(), p.checkVectors()) }

// checkVectors is needed because rlhf does without a model that it cannot use.
func (p *project) checkVectors() error {
	out, _, err := p.run(nil, p.tools.rlhf, "query", "--json", p.lessons[len(p.lessons)-1])
	if err != nil {
		return err
	}
	if used := gjson.GetBytes(out, "0.similarity").Num > 0; used != (p.model != "") {
		return fmt.Errorf("with RLHF_MODEL=%q, vectors in use: %t", p.model, used)
	}
	return nil
}

func (p *project) checkCount() error {
	out, _, err := p.run(nil, p.tools.rlhf, "stats", "--json")
	if err != nil {
		return err
	}
	var stats struct{ Lessons struct{ Total int } }
	if err := json.Unmarshal(out, &stats); err != nil {
		return fmt.Errorf("read the stats: %w", err)
	}
	if stats.Lessons.Total != len(p.lessons) {
		return fmt.Errorf("the store has %d lessons, not %d", stats.Lessons.Total, len(p.lessons))
	}
	return nil
}

// checkFailureLog is needed because a hook that fails still exits with 0.
func (p *project) checkFailureLog() error {
	failures, err := os.ReadFile(filepath.Join(p.home, "hook-failures.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, fmt.Errorf("a hook failed: %s", failures))
}
