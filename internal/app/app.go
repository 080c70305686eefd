// Package app opens the stores, wires the use cases to them, and runs their upkeep.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"rlhf/internal/config"
	"rlhf/internal/enforce"
	"rlhf/internal/english/vocab"
	"rlhf/internal/learn/capture"
	"rlhf/internal/learn/rules"
	"rlhf/internal/legacy"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/recall"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/report"
	"rlhf/internal/share"
	"rlhf/internal/store"
	"rlhf/internal/store/spare"
	"rlhf/internal/transfer"
)

// Options say which memory to open.
type Options struct {
	// Dir is any folder of the project.
	Dir string
	// StoreDir, if set, replaces the project's own memory folder.
	StoreDir string
	// Session is the agent's session, whose own lessons hold too.
	Session string
	// Now defaults to the system clock.
	Now func() time.Time
	// Progress hears of long work.
	Progress func(step string, done, total int64)
	// Notify hears a line for the user. Without it the line waits for the next hook.
	Notify func(line string)
}

// App is a project's memory with the use cases that work on it. It is not safe
// for concurrent use.
type App struct {
	*memory.Memory
	Config config.Config
	// ConfigErr is why some settings were set aside for the defaults, if they were.
	ConfigErr error

	Encoder  *meaning.Encoder
	Recaller *recall.Recaller
	Enforcer enforce.Enforcer
	Reporter report.Reporter
	Activity *report.Activity
	Capturer *capture.Capturer
	Sharer   *share.Sharer
	Rules    *rules.Book
	Exporter transfer.Exporter
	Legacy   legacy.Files

	options Options
	trust   share.Trust
	// spare is nil for a store that needs no copy, and spareErr is why it was not restored.
	spare    *spare.Copy
	spareErr error
	// atRest is set once a turn or a command is over, and nobody waits.
	atRest bool
}

// Open finds the stores and reads the settings. It writes to a store only to
// restore it. Call CatchUp before reading, and Tidy after any change.
func Open(options Options) (*App, error) {
	found, err := project.Find(cmp.Or(options.Dir, "."))
	if err == nil {
		err = found.Claim()
	}
	if err != nil {
		return nil, err
	}
	a := &App{options: options, trust: share.Examine(found)}
	var settings, userStore, teamStore string
	if dir, err := project.UserDir(); err == nil {
		settings, userStore, teamStore = config.UserFile(dir), filepath.Join(dir, "memory"), filepath.Join(a.trust.Private, "team")
	}
	a.Config, a.ConfigErr = config.Load(a.trust.Settings(found.Root), settings)
	own, otherLogs := options.StoreDir, []string(nil)
	if abs, _ := filepath.Abs(own); own == "" || abs == found.StoreDir() {
		if own, err = a.trust.StoreDir(found); err != nil {
			return nil, err
		}
		if err := a.openSpare(found, own); err != nil {
			return nil, err
		}
	}
	stores := a.memoryOptions(found, own, teamStore, userStore)
	if options.StoreDir == "" {
		stores.Listed, otherLogs = true, a.trust.OtherLogs(found.Root)
	}
	if a.Memory, err = memory.Open(stores); err != nil {
		return nil, err
	}
	a.Encoder = meaning.New(a.Own.Store)
	a.wire(otherLogs)
	return a, nil
}

func (a *App) memoryOptions(p project.Project, own, team, user string) memory.Options {
	return memory.Options{
		Project: p, Own: own, Team: team, User: user,
		Labels: vocab.New(a.Config), Session: a.options.Session, Now: a.options.Now, Progress: a.options.Progress,
	}
}

func (a *App) wire(otherLogs []string) {
	reader := &a.Reader
	a.Recaller, a.Enforcer, a.Reporter = recall.New(reader, a.Encoder, a.Config), enforce.New(reader), report.New(reader)
	a.Rules = rules.New(a.Memory)
	a.Exporter = transfer.NewExporter(reader, a.Encoder)
	a.Activity, a.Capturer = report.NewActivity(a.Memory), capture.New(a.Memory, a.Encoder)
	a.Sharer, a.Legacy = share.New(a.Memory, a.trust, a.readForeign), legacy.New(a.Memory, otherLogs, a.learnPending)
}

// Everywhere returns an App for the user's own store alone. It is closed with this one.
func (a *App) Everywhere() (*App, error) {
	mem, err := a.UserOnly()
	if err != nil {
		return nil, err
	}
	user := &App{Memory: mem, Config: a.Config, Encoder: a.Encoder, options: a.options, trust: a.trust}
	user.wire(nil)
	return user, nil
}

// Close writes what was noted, and releases the stores.
func (a *App) Close() error {
	a.Recaller.Close()
	err := errors.Join(a.Activity.Close(), a.Encoder.Close())
	for _, each := range a.All() {
		err = errors.Join(err, each.Close())
	}
	a.closeSpare()
	return err
}

// Use runs a command's work between a CatchUp and a Tidy. A failure of the
// views goes to warn: the work is safe by then, and an error would invite a repeat.
func Use(ctx context.Context, options Options, work func(*App) error, warn func(error)) (err error) {
	a, err := Open(options)
	if err != nil {
		return err
	}
	defer func() {
		for _, warning := range a.TakeWarnings() {
			warn(errors.New(warning))
		}
		err = errors.Join(err, a.Close())
	}()
	if a.ConfigErr != nil {
		for fault := range strings.SplitSeq(a.ConfigErr.Error(), "\n") {
			warn(errors.New("skipped a setting: " + fault))
		}
	}
	if err := a.CatchUp(ctx, Thorough); err != nil {
		return err
	}
	if err := work(a); err != nil {
		return err
	}
	if err := a.Tidy(ctx, Thorough); err != nil && !store.IsReadOnly(err) {
		warn(fmt.Errorf("the legacy files were not brought up to date: %w", err))
	}
	return nil
}

// Report says whether the memory works, with the latest activity counted.
func (a *App) Report(ctx context.Context, days int) (report.Report, error) {
	if err := a.Activity.Fold(ctx); err != nil {
		return report.Report{}, err
	}
	r, err := a.Reporter.Report(days)
	if err == nil {
		r.IgnoredRules, err = a.Rules.Ignored(a.Now().Truncate(24*time.Hour).AddDate(0, 0, 1-days))
	}
	return r, err
}

// Show returns a lesson with what lies behind it, with the latest activity counted.
func (a *App) Show(ctx context.Context, prefix string) (report.Detail, error) {
	if err := a.Activity.Fold(ctx); err != nil {
		return report.Detail{}, err
	}
	return a.Reporter.Show(prefix)
}
