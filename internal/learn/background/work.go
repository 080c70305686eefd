package background

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"rlhf/internal/config"
)

const (
	// timeouts is a worker's time limit, in units of the model's time for one brief.
	timeouts = 6
	// grace is how long a worker has to stop by itself once its time is up.
	grace = 10 * time.Second
	// leastTokens is about what a brief takes before it holds any message.
	leastTokens = 2000
)

// Plan is a reflection that is ready to be sent.
type Plan struct {
	// Expected is what it will send. With no Messages there is nothing to do.
	Expected Run
	// Send returns what was really used, even with an error.
	Send func(context.Context) (Run, error)
}

// Planner prepares a reflection of at most so many tokens.
type Planner func(ctx context.Context, maxTokens int) (Plan, error)

func workerLock() (*flock.Flock, error) {
	path, err := pathOf("worker.lock")
	if err != nil {
		return nil, err
	}
	return flock.New(path, flock.SetPermissions(0o600)), os.MkdirAll(filepath.Dir(path), 0o700)
}

// Working reports whether a worker is running now.
func Working() bool {
	lock, err := workerLock()
	if err != nil {
		return false
	}
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

// Work is all that a worker does. If it overruns its time and does not stop
// when told to, Work ends the process.
func Work(ctx context.Context, job Job, settings config.Reflect, plan Planner) error {
	if !settings.Background {
		return errors.New("background reflection is off; `rlhf init --background-reflect` turns it on")
	}
	lock, err := workerLock()
	if err != nil {
		return err
	}
	defer lock.Close()
	if free, err := lock.TryLock(); err != nil || !free {
		return errors.Join(err, job.postpone(time.Now().Add(busyWait)))
	}
	ledger, err := Read()
	if err != nil {
		return fmt.Errorf("read the day's usage: %w", err)
	}
	left := settings.MaxTokens - ledger.Usage(time.Now()).Background
	if left < min(leastTokens, settings.MaxTokens) {
		return nil
	}

	limit := timeouts * settings.Timeout
	// A model's program has a process group of its own, which only ctx ends.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer time.AfterFunc(limit+grace, endGroup).Stop()

	run, err := job.reflect(ctx, left, plan)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %v; raise reflect.timeout, or lower reflect.max_tokens", limit)
	}
	run.Project, run.Background = job.Root, true
	run = run.Failed(err)
	return errors.Join(err, Record(run), job.postpone(time.Now().Add(append(ledger, run).pause(job.Root))))
}

// reflect books the tokens before it sends them, so that a worker which is
// killed still counts against the day's.
func (j Job) reflect(ctx context.Context, maxTokens int, prepare Planner) (Run, error) {
	plan, err := prepare(ctx, maxTokens)
	if err != nil || plan.Expected.Messages == 0 {
		return Run{}, err
	}
	booked := plan.Expected
	booked.ID, booked.At, booked.Project, booked.Background, booked.Unfinished = rand.Text(), time.Now(), j.Root, true, true
	if err := Record(booked); err != nil {
		return Run{}, err
	}
	run, err := plan.Send(ctx)
	run.ID, run.At = booked.ID, booked.At
	return run, err
}
