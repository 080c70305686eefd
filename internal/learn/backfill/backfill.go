// Package backfill learns from sessions that took place before rlhf listened.
package backfill

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"rlhf/internal/english"
	"rlhf/internal/learn/capture"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/report"
)

// Options say what to read.
type Options struct {
	// Dir is any folder of the project.
	Dir string
	// Paths are files or folders to read instead of the usual places.
	Paths []string
	// All takes every project, each into its own store.
	All bool
	// Since leaves out what was said earlier.
	Since  time.Time
	DryRun bool
	// With opens the project at root for use. In a dry run it must open a copy.
	With func(root string, use func(Target) error) error
	// Progress hears of long work, and must be set.
	Progress func(step string, done, total int64)
}

// Target is a project that learns from its past.
type Target struct {
	Capturer *capture.Capturer
	Activity *report.Activity
	Reporter report.Reporter
}

// run is one backfill, with the files to read for each project.
type run struct {
	Options
	here   place
	places places
	plans  map[string]*plan
	report Report
}

type plan struct {
	place
	sources []source
	// checkouts are the worktrees that sessions ran in.
	checkouts map[string]project.Project
}

// Run reads past sessions into their projects' stores. A file or a project
// that fails does not stop the others, and is listed in the report.
func Run(ctx context.Context, options Options) (Report, error) {
	r, err := start(options)
	if err != nil {
		return Report{}, err
	}
	for _, root := range slices.Sorted(maps.Keys(r.plans)) {
		switch p := r.plans[root]; {
		case root == r.here.Root || r.All && !p.gone:
			if err := r.learn(ctx, p); err != nil {
				r.fail(root, err)
			}
		case r.All:
			r.report.Gone = append(r.report.Gone, root)
		case len(r.Paths) > 0:
			r.report.Elsewhere = append(r.report.Elsewhere, root)
		}
	}
	return r.report, nil
}

func start(options Options) (*run, error) {
	here, err := project.Find(cmp.Or(options.Dir, "."))
	if err != nil {
		return nil, err
	}
	r := &run{Options: options, here: place{Project: here}, places: places{}, plans: map[string]*plan{}}
	r.report = Report{DryRun: r.DryRun, Projects: []Project{}, Gone: []string{}, Elsewhere: []string{}, Failures: []string{}}
	if err := r.survey(); err != nil {
		return nil, err
	}
	return r, nil
}

// Messages returns all that was typed in one project's sessions, redacted, in
// the order of reading. It stores nothing.
func Messages(capturer *capture.Capturer, options Options) ([]capture.Past, Report, error) {
	r, err := start(options)
	if err != nil {
		return nil, Report{}, err
	}
	p, result := r.plans[r.here.Root], Project{Root: r.here.Root}
	if len(r.Paths) == 0 {
		result.TrackedHistories = p.addHistories()
	}
	past := r.gather(func(batch []lesson.Feedback) []lesson.Feedback {
		for i, message := range batch {
			batch[i] = capturer.Quotable(english.Read(message.Text), message)
		}
		return batch
	}, p, &result)
	for _, root := range slices.Sorted(maps.Keys(r.plans)) {
		if root != r.here.Root && len(r.Paths) > 0 {
			r.report.Elsewhere = append(r.report.Elsewhere, root)
		}
	}
	return past, r.report, nil
}

func (r *run) fail(path string, err error) {
	r.report.Failures = append(r.report.Failures, fmt.Sprintf("%s: %v", path, err))
}

// survey finds out which projects each file concerns, so that they can then be
// taken one at a time.
func (r *run) survey() error {
	all, err := named(r.Paths)
	if len(r.Paths) == 0 {
		all, err = transcripts()
	}
	if err != nil {
		return err
	}
	r.planFor(r.here)
	advance, finish := r.meter("finding sessions", all)
	defer finish()
	for _, s := range all {
		var dirs []string
		if s.agent != nil {
			err := s.read(advance, func(text io.Reader) error {
				dirs = slices.Collect(s.agent.Dirs(text))
				return nil
			})
			if err != nil {
				r.fail(s.path, err)
				continue
			}
		}
		r.assign(s, dirs)
	}
	return nil
}

func (r *run) assign(s source, dirs []string) {
	if len(dirs) == 0 && len(r.Paths) > 0 {
		dirs = []string{""}
	}
	if len(dirs) > 0 {
		s.start = dirs[0]
	}
	if s.anchor = r.here; r.All && len(dirs) > 0 && dirs[0] != "" {
		s.anchor = r.places.of(dirs[0], place{})
	}
	for _, dir := range dirs {
		p := r.planFor(r.owner(dir, s))
		if n := len(p.sources); n == 0 || p.sources[n-1].path != s.path {
			p.sources = append(p.sources, s)
		}
	}
}

// owner returns the project that hears what was typed in dir.
func (r *run) owner(dir string, s source) place {
	p := r.places.of(dir, s.anchor)
	if s.start != "" && p.GitDir != "" && p.Root != r.places.of(s.start, s.anchor).Root {
		p = r.places.of(project.ForSession(dir, s.start, nil), s.anchor)
	}
	if p.gone && len(r.Paths) > 0 && !r.All {
		// Naming its transcripts is how a project that moved gets its past back.
		return r.here
	}
	return p
}

func (r *run) planFor(p place) *plan {
	if r.plans[p.Root] == nil {
		main := p.Project
		if found, err := project.Find(p.Root); err == nil {
			main = found
		}
		r.plans[p.Root] = &plan{place: p, checkouts: map[string]project.Project{main.Worktree: main}}
	}
	r.plans[p.Root].checkouts[p.Worktree] = p.Project
	return r.plans[p.Root]
}

// meter reports progress through some files, by their bytes.
func (r *run) meter(step string, sources []source) (advance func(int), finish func()) {
	var done, total int64
	for _, s := range sources {
		total += s.size
	}
	advance = func(n int) {
		if done += int64(n); done < total {
			r.Progress(step, done, total)
		}
	}
	return advance, func() { r.Progress(step, total, total) }
}

// addHistories returns how many it held back.
func (p *plan) addHistories() (tracked int) {
	for _, worktree := range slices.Sorted(maps.Keys(p.checkouts)) {
		own, held := histories(p.checkouts[worktree])
		for _, s := range own {
			s.anchor = p.place
			p.sources = append(p.sources, s)
		}
		tracked = max(tracked, held)
	}
	return tracked
}

func (r *run) learn(ctx context.Context, p *plan) (err error) {
	result := Project{Root: p.Root, Prompts: []PromptCount{}, MostSaid: []Said{}}
	if len(r.Paths) == 0 {
		result.TrackedHistories = p.addHistories()
	}
	if len(p.sources) > 0 {
		err = r.With(p.Root, func(into Target) error {
			past := r.gather(into.Capturer.Sift, p, &result)
			done, err := into.Capturer.Backfill(ctx, past)
			if err == nil {
				err = result.storePrompts(ctx, into.Activity)
			}
			if err != nil {
				return err
			}
			said, err := into.Reporter.MostSaid()
			result.summarise(past, done, said)
			return err
		})
	}
	if err == nil && (!r.All || result.Messages+result.TrackedHistories > 0) {
		r.report.Projects = append(r.report.Projects, result)
	}
	return err
}
