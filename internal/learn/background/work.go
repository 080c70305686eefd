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
)

// Reflect sends at most maxTokens, and returns what it really used, even with an
// error. Before it sends anything it calls book with what it expects to use.
type Reflect func(ctx context.Context, maxTokens int, book func(Run) error) (Run, error)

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
func Work(ctx context.Context, job Job, settings config.Reflect, reflect Reflect) error {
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
	if left <= 0 {
		return nil
	}

	limit := timeouts * settings.Timeout
	// A model's program has a process group of its own, which only ctx ends.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer time.AfterFunc(limit+grace, endGroup).Stop()

	// What is booked counts against the day's tokens even if the worker is killed.
	var booked Run
	run, err := reflect(ctx, left, func(expected Run) error {
		booked = expected
		booked.ID, booked.At, booked.Project, booked.Background, booked.Unfinished = rand.Text(), time.Now(), job.Root, true, true
		return Record(booked)
	})
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("gave up after %v; raise reflect.timeout, or lower reflect.max_tokens", limit)
	}
	run.ID, run.At, run.Project, run.Background = booked.ID, booked.At, job.Root, true
	run = run.Failed(err)
	return errors.Join(err, job.postpone(time.Now().Add(append(ledger, run).pause(job.Root))), Record(run))
}
