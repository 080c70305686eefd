// Package memory holds the use cases: capture, learn, recall and maintain.
package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"rlhf/internal/config"
	"rlhf/internal/embed/model"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/english/relate"
	"rlhf/internal/english/vocab"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

// Options say which memory to open.
type Options struct {
	// Dir is any folder of the project.
	Dir string
	// StoreDir, if set, replaces the project's own memory folder.
	StoreDir string
	// Hook keeps every job short, and leaves long ones to a command.
	Hook bool
	// Session is the agent's session, whose own lessons hold too.
	Session string
	// Now defaults to the system clock.
	Now func() time.Time
	// Progress hears of long work.
	Progress func(step string, done, total int64)
}

// Service is a project's memory, together with the user's own. It is not safe
// for concurrent use.
type Service struct {
	Project project.Project
	Config  config.Config
	// ConfigErr is why the settings were set aside for the defaults, if they were.
	ConfigErr error

	options Options
	vocab   *vocab.Vocabulary
	store   *store.Store
	encoder *encoder
	vectors *vectors.File
	// user is the store of lessons that hold everywhere. It is nil in that
	// store's own Service, and where the user has no data folder.
	user *Service
	// team holds what others offer for this project, and is nil where user is.
	team  *Service
	scope Scope
	trust trust
	// known is set once the project is on the user's list of projects.
	known bool
	// changedFiles waits for the answer that AskGit asked for.
	changedFiles func() []string
	statements   map[string]relate.Statement
	// notes wait for Close.
	notes []lesson.Activity
}

// Open finds the memory and reads the settings. It writes to no store. Call
// Refresh before anything else, and Settle after any change.
func Open(options Options) (*Service, error) {
	if options.Now == nil {
		options.Now = time.Now
	}
	found, err := project.Find(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	s := &Service{Project: found, options: options, scope: InProject, encoder: &encoder{}}
	if !options.Hook {
		// A folder that cannot be prepared is reported when the model is opened.
		_ = model.Ensure()
	}
	userDir, homeErr := project.UserDir()
	var userFile string
	if homeErr == nil {
		userFile = config.UserFile(userDir)
	}
	s.trust = examine(found)
	s.Config, s.ConfigErr = config.Load(s.trust.settingsFile(found.Root), userFile)
	s.vocab = vocab.New(s.Config)
	if homeErr == nil {
		user, shared := *s, *s
		user.scope, shared.scope = InUser, InTeam
		if err := errors.Join(user.openStore(filepath.Join(userDir, "memory")), shared.openStore(filepath.Join(s.trust.private, "team"))); err != nil {
			return nil, err
		}
		s.user, s.team = &user, &shared
	}
	dir := options.StoreDir
	if abs, _ := filepath.Abs(dir); dir == "" || abs == found.StoreDir() {
		if dir, err = s.trust.storeDir(found); err != nil {
			return nil, err
		}
	}
	return s, s.openStore(dir)
}

var errNoUserFolder = errors.New("there is no user data folder; set HOME or RLHF_HOME")

// holders lists the stores, the project's first.
func (s *Service) holders() []*Service {
	return slices.DeleteFunc([]*Service{s, s.team, s.user}, func(each *Service) bool { return each == nil })
}

func (s *Service) openStore(dir string) (err error) {
	s.store, err = store.Open(dir, store.Options{Prepare: s.complete, Progress: s.options.Progress})
	return err
}

// Close releases the stores.
func (s *Service) Close() error {
	if s.changedFiles != nil {
		s.changedFiles() // leave no git behind
	}
	err := errors.Join(s.writeNotes(), s.encoder.close())
	for _, each := range s.holders() {
		err = errors.Join(err, each.store.Close(), each.closeVectors())
	}
	return err
}

// StoreDir is the memory folder, which may not exist yet.
func (s *Service) StoreDir() string { return s.store.Dir() }

// Exists reports whether the memory folder has been made.
func (s *Service) Exists() bool { return s.store.Exists() }

// Create makes the memory folder.
func (s *Service) Create() error { return s.store.Create() }

// Now is the service's clock, to the millisecond that the logs keep.
func (s *Service) Now() time.Time { return s.options.Now().UTC().Truncate(time.Millisecond) }

// Scenes lists the scenes of the project's vocabulary.
func (s *Service) Scenes() []string { return s.vocab.Scenes() }

// Refresh catches up with whatever else wrote to the stores: other processes,
// the legacy scripts, a person with an editor. If it fails, what was indexed
// before can still be recalled.
func (s *Service) Refresh(ctx context.Context) error {
	var err error
	for _, each := range s.holders() {
		if each == s || each.Exists() {
			failure := each.refreshStore(ctx)
			if each.store.Corrupt() && each.store.Close() == nil {
				failure = each.refreshStore(ctx)
			}
			err = errors.Join(err, failure)
		}
	}
	return errors.Join(err, s.offerFolder(ctx), s.offerTracked(ctx))
}

func (s *Service) refreshStore(ctx context.Context) error {
	if err := s.store.Sync(ctx); err != nil {
		return err
	}
	err := s.restoreArchivedEarly(ctx)
	if err == nil && s.scope == InProject {
		err = s.importLegacy(ctx)
	}
	if err == nil {
		_, err = s.digest(ctx)
	}
	if err == nil {
		err = s.refreshVectors(ctx, false)
	}
	if store.IsReadOnly(err) {
		err = s.store.Sync(ctx)
	}
	return err
}

// Sync is the least of Refresh: it reads what the logs have gained, and loads
// no model. It is for the hooks that run on every tool call.
func (s *Service) Sync(ctx context.Context) (err error) {
	for _, each := range s.holders() {
		if each.Exists() {
			err = errors.Join(err, each.store.Sync(ctx))
		}
	}
	return errors.Join(err, s.offerFolder(ctx))
}

// Remembers reports whether Sync found any store.
func (s *Service) Remembers() bool { return len(s.readable()) > 0 }

// readable lists the stores that can be read now, the project's first.
func (s *Service) readable() []*Service {
	return slices.DeleteFunc(s.holders(), func(each *Service) bool { return !each.store.Readable() })
}

// Everywhere returns the user's own store, for lessons that hold in every project.
func (s *Service) Everywhere() (*Service, error) {
	if s.user == nil {
		return nil, errNoUserFolder
	}
	return s.user, nil
}

// batchSize is how many items a long job handles before it lets others in.
const batchSize = 500

// inBatches runs each over n items, in as many transactions as it takes.
func (s *Service) inBatches(ctx context.Context, step string, n int, each func(tx *store.Tx, i int) error) error {
	for from := 0; from < n; from += batchSize {
		if from > 0 {
			store.Yield()
		}
		to := min(n, from+batchSize)
		err := s.store.Update(ctx, func(tx *store.Tx) error {
			for i := from; i < to; i++ {
				if err := each(tx, i); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: %w", step, err)
		}
		s.progress(step, to, n)
	}
	return nil
}

func (s *Service) progress(step string, done, total int) {
	if s.options.Progress != nil {
		s.options.Progress(step, int64(done), int64(total))
	}
}
