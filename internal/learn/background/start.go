// Package background lets a turn's end start a reflection, and keeps those
// within bounds: one at a time, not too often, and so many tokens a day. It
// reaches no model itself, so a hook may import it.
package background

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"rlhf/internal/host/hosts"
	"rlhf/internal/project"
)

const (
	// Interval is the least time between two workers for one job.
	Interval = 15 * time.Minute
	// busyWait follows a worker that found another at work.
	busyWait = time.Minute
	day      = 24 * time.Hour
)

// Job is the turns typed to one agent in one project.
type Job struct{ Root, Host string }

// pathOf names one of this package's files, which are all the user's own.
func pathOf(name string) (string, error) { return project.UserPath("background", name) }

// stamp names the file that says when the job is due again.
func (j Job) stamp() (string, error) {
	return pathOf(fmt.Sprintf("due-%.8x", sha256.Sum256([]byte(j.Root+"\x00"+j.Host))))
}

func (j Job) isDue(now time.Time) bool {
	path, err := j.stamp()
	if err != nil {
		return false
	}
	text, _ := os.ReadFile(path) // without one, the job is due
	due, _ := time.Parse(time.RFC3339, string(text))
	// No wait is that long, unless the clock was wrong when it began.
	return !now.Before(due) || due.After(now.Add(2*day))
}

func (j Job) postpone(until time.Time) error {
	path, err := j.stamp()
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(until.UTC().Format(time.RFC3339)), 0o600)
}

// Start starts a worker if the job is due, and does not wait for it. When it is
// not due, that costs one small read.
func Start(job Job, now time.Time) error {
	if !job.isDue(now) {
		return nil
	}
	// This comes first, so that a worker which dies at once is not started on every turn.
	err := job.postpone(now.Add(Interval))
	if err == nil {
		err = spawn(job)
	}
	if err != nil {
		return fmt.Errorf("start a reflection in the background: %w", err)
	}
	return nil
}

// spawn gives the worker none of our streams: a host waits until a hook's are closed.
func spawn(job Job) error {
	binary, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(binary, "reflect", "--background", "--host", job.Host)
	cmd.Dir = job.Root
	// The worker is in no agent's session, and whatever it starts runs no hook of ours.
	cmd.Env = append(hosts.OutsideSessions(cmd.Environ()), "RLHF_DISABLE=1")
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}
