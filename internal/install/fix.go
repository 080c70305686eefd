package install

import (
	"context"
	"errors"
	"slices"

	"rlhf/internal/app"
	"rlhf/internal/embed/model"
	"rlhf/internal/hook"
	"rlhf/internal/project"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// Fix repairs what needs neither a download nor the user's judgement. It goes
// on after a failure, and returns what it did along with what it could not do.
func Fix(ctx context.Context, installers []Installer, options app.Options) (changes []Change, failures []error) {
	note := func(done []Change, err error) {
		if changes = append(changes, done...); err != nil {
			failures = append(failures, err)
		}
	}
	for _, in := range installers {
		note(in.fixHooks())
		note(in.fixSkills())
	}
	// The model comes before the store, whose vectors it makes.
	note(fixModel())
	note(fixMemory(ctx, options))
	return changes, failures
}

// HasProblem reports whether any of the checks found one.
func HasProblem(checks []Check) bool {
	return slices.ContainsFunc(checks, func(c Check) bool { return c.Status == Problem })
}

func (in Installer) fixHooks() (changes []Change, err error) {
	for _, scope := range in.scopesInUse() {
		if err == nil && (HasProblem(in.Check()) || in.isOutdated(scope)) {
			var done []Change
			done, err = in.Init(scope)
			changes = append(changes, done...)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Verb == kept }), err
}

// scopesInUse tells where init was run: by its hooks or, if all of those are
// gone, by its MCP server or its note. A host that was never set up has none.
func (in Installer) scopesInUse() []Scope {
	registered := in.Registered()
	return slices.DeleteFunc([]Scope{UserScope, ProjectScope}, func(scope Scope) bool {
		if !registered {
			entry, _ := in.findServer(scope)
			return !entry.plain && (scope == UserScope || !in.lostHooks())
		}
		return len(in.ownHandlers(scope)) == 0
	})
}

func fixModel() ([]Change, error) {
	dir, err := model.Repair()
	if dir == "" {
		return nil, err
	}
	return []Change{{"rebuilt", "search model", dir}}, nil
}

func fixMemory(ctx context.Context, options app.Options) (changes []Change, err error) {
	mem, err := app.Open(options)
	if err != nil {
		return nil, err
	}
	defer mem.Close()
	if err := mem.CatchUp(ctx, app.Minimal); errors.Is(err, store.ErrNewer) {
		return nil, err
	}
	done, err := mem.Repair(ctx)
	note := func(action, what string, paths []string) {
		for _, path := range paths {
			changes = append(changes, Change{action, what, path})
		}
	}
	note("restored", "permissions", done.MadePrivate)
	note("restored", "file", done.Restored)
	note(removed, "leftover", done.Removed)
	note("rebuilt", "index, vectors and views", done.Reindexed)
	return changes, err
}

// ClearFailures forgets this project's hook failures, unless some other check
// still finds a problem that may be their cause. It reports what it removed.
func ClearFailures(p project.Project, checks []Check) ([]Change, error) {
	if HasProblem(slices.DeleteFunc(slices.Clone(checks), func(c Check) bool { return c.Name == failuresCheck })) {
		return nil, nil
	}
	cleared, err := hook.ClearFailures(func(failure hook.Failure) bool { return happenedIn(p, failure) })
	if cleared == 0 || err != nil {
		return nil, err
	}
	log, err := hook.FailureLog()
	return []Change{{removed, words.Counted(cleared, "past hook failure"), log}}, err
}

// happenedIn takes a folder that is gone to have been the project's.
func happenedIn(p project.Project, failure hook.Failure) bool {
	found, err := project.Find(failure.Dir)
	return err != nil || found.Root == p.Root
}
