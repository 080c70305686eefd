// Package retry learns from the agent's own failures: a command fails, and a
// variant of it then works. Tool output is untrusted, so a lesson repeats only
// commands that ran, and enforces nothing. In doubt nothing is learned.
package retry

import (
	"cmp"
	"context"
	"slices"

	"rlhf/internal/enforce"
	"rlhf/internal/guard/tool"
	"rlhf/internal/learn/notice"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// Finished is a tool call that has run.
type Finished struct {
	tool.Call
	// Agent is empty for the session's main agent.
	Session, Agent string
	// A call that was denied or cancelled, or is still running, has Failed but no ExitCode.
	Failed   bool
	ExitCode int
	Output   string
}

// Result is what a call led to.
type Result struct {
	// Pending is set while a failure waits, and every call of the session must be observed.
	Pending bool
	// Noted is set if a fix waits to be seen in another session.
	Noted bool
	// Lesson is set if one was made, and Notice then tells the user.
	Lesson *lesson.Lesson
	Notice string
}

// Learner follows the calls of a project's sessions.
type Learner struct {
	mem *memory.Memory
}

// New returns a Learner that proposes to mem.
func New(mem *memory.Memory) Learner { return Learner{mem} }

// Observe takes in a command that failed, or any call while a failure is pending.
func (l Learner) Observe(ctx context.Context, call Finished) (Result, error) {
	file, err := pendingOf(l.mem.Project, call.Session)
	if err != nil || call.Session == "" {
		return Result{}, nil //nolint:nilerr // with no user folder, nothing can be noted
	}
	call.Dir = cmp.Or(call.Dir, l.mem.Project.Worktree)
	waiting, err := file.read(l.mem.Now())
	if err != nil || len(waiting) > 0 && onlyLooks(call.Call) {
		return Result{Pending: err == nil}, err
	}
	// Anything but another try at the same job may be the real cure, and ends the wait.
	asRun := call.Call
	call, sure := call.unmasked()
	tried, ok := attemptOf(call.Call, l.mem.Project.Worktree)
	if !ok || !sure || l.forbidden(asRun) {
		return Result{}, file.replace()
	}
	waiting = slices.DeleteFunc(waiting, func(f failure) bool { return f.Agent != call.Agent || !f.sameJob(tried) })
	if call.Failed {
		seen, ok := symptomOf(call.Output)
		if !ok || call.ExitCode == 0 {
			return Result{}, file.replace()
		}
		return Result{Pending: true}, file.replace(append(waiting, failure{tried, seen, call.Agent, l.mem.Now()})...)
	}
	if err := file.replace(); err != nil {
		return Result{}, err
	}
	return l.note(ctx, fixesOf(waiting, tried), lesson.SessionHash(call.Session))
}

// forbidden reports whether a guard objects to a call, even one that let it pass this time.
func (l Learner) forbidden(call tool.Call) bool {
	judgement, err := enforce.New(&l.mem.Reader).Judge(call, func(lesson.Need) bool { return true }, false)
	return err != nil || len(judgement.Trips) > 0
}

// fixesOf returns none if the command that worked has also failed: something else changed.
func fixesOf(failures []failure, worked attempt) (fixes []fix) {
	for _, failed := range failures {
		if failed.Folder == worked.Folder && slices.Equal(failed.Way, worked.Way) && slices.Equal(without(failed.Flags, nil), without(worked.Flags, nil)) {
			return nil
		}
		if f, ok := fixOf(failed, worked); ok && !slices.ContainsFunc(fixes, func(known fix) bool { return known.key() == f.key() }) {
			fixes = append(fixes, f)
		}
	}
	return fixes
}

// note records the fixes, which all end in one command, and learns the first
// that another session has seen.
func (l Learner) note(ctx context.Context, fixes []fix, session string) (result Result, err error) {
	if len(fixes) == 0 {
		return result, nil
	}
	seen, err := readSightings(l.mem.Project, l.mem.Now())
	if err != nil {
		return result, err
	}
	var fresh []sighting
	var repeated []fix
	for _, f := range fixes {
		if seen.learned(f.changeKey()) {
			return result, nil
		}
		if here, elsewhere := seen.of(f.key(), session); elsewhere {
			repeated = append(repeated, f)
		} else if !here {
			fresh = append(fresh, sighting{Fix: f.key(), Session: session, At: seen.now})
		}
	}
	if len(repeated) > 0 {
		if result, err = l.learn(ctx, repeated[0]); err != nil {
			return result, err
		}
		fresh = nil
		for _, f := range fixes {
			fresh = append(fresh, sighting{Fix: f.changeKey(), At: seen.now, Learned: true})
		}
	}
	result.Noted = len(repeated) == 0
	return result, seen.add(fresh)
}

func (l Learner) learn(ctx context.Context, f fix) (Result, error) {
	p, err := proposal.Clean(f.proposal(), nil)
	if err != nil {
		return Result{}, err
	}
	// The store may be older than the sightings, as on a new machine.
	dropped, err := l.mem.Dropped()
	if err != nil || slices.ContainsFunc(dropped, func(old lesson.Lesson) bool { return old.Text == p.Text }) {
		return Result{}, err
	}
	results, err := proposal.Submit(ctx, l.mem, proposal.Proposer{Author: lesson.ByAgent, Doubt: f.doubt()}, p)
	if err != nil {
		return Result{}, err
	}
	made := results[0]
	if made.Refused != "" || made.Action == memory.Merged || made.Lesson.Status == lesson.Superseded {
		return Result{}, nil
	}
	return Result{Lesson: &made.Lesson, Notice: notice.Line(made.Outcome)}, nil
}
