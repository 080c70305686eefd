// Package enforce decides which guards a tool call, or the end of a turn, runs into.
package enforce

import (
	"cmp"
	"errors"
	"slices"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// Enforcer holds calls against the guards of a memory. It changes nothing.
type Enforcer struct{ mem *memory.Reader }

// New returns an Enforcer.
func New(mem *memory.Reader) Enforcer { return Enforcer{mem} }

// Trip is a guard that a call or a stop runs into.
type Trip struct {
	// Lesson has only the strictest part of its guard that trips, with that part's mode and alternative.
	Lesson lesson.Lesson
	Why    string
}

// Judgement is what the guards make of a tool call.
type Judgement struct {
	Action *guard.Analysis
	// Trips come strictest first.
	Trips []Trip
}

// Judge checks a call against the enforced guards, or against all. It runs nothing.
func (e Enforcer) Judge(call tool.Call, met func(lesson.Need) bool, all bool) (Judgement, error) {
	action := e.Analyse(call)
	trips, err := e.trips(action.Triggers(), all, func(g lesson.Guard) (string, bool) { return guard.Trips(g, action, met) })
	return Judgement{Action: action, Trips: trips}, err
}

// JudgeStop returns the guards that the agent has yet to satisfy.
func (e Enforcer) JudgeStop(met func(lesson.Need) bool) ([]Trip, error) {
	return e.trips([]string{lesson.OnStop}, false, func(g lesson.Guard) (string, bool) { return guard.Unmet(g, met) })
}

// Analyse works out what a call does in this project.
func (e Enforcer) Analyse(call tool.Call) *guard.Analysis {
	return guard.Analyse(call, e.mem.Project.Worktree, e.mem.Project.Root)
}

func (e Enforcer) trips(triggers []string, all bool, check func(lesson.Guard) (string, bool)) (_ []Trip, err error) {
	var trips []Trip
	overrider, exceptions := e.mem.Overriders(), e.mem.Exceptions()
	for _, holder := range e.mem.Stores() {
		lessons, failure := holder.Triggered(triggers...)
		err = errors.Join(err, failure)
		for _, l := range lessons {
			if !all && !l.Enforced() || !e.mem.InSession(l) {
				continue
			}
			l.Within = l.Guard.Within
			for _, part := range l.Guard.Parts() {
				why, tripped := check(part)
				if tripped {
					why, tripped = despite(exceptions, part, check)
				}
				if !tripped {
					continue
				}
				if overrider(holder, l) == "" {
					l.Guard = new(part)
					trips = append(trips, Trip{l, why})
				}
				break
			}
		}
	}
	strictness := func(t Trip) int { return slices.Index(lesson.GuardModes, t.Lesson.Guard.Mode) }
	slices.SortStableFunc(trips, func(a, b Trip) int { return cmp.Compare(strictness(a), strictness(b)) })
	return trips, err
}

// despite tries a tripped guard again, without the folders in which a
// narrower lesson overrides it.
func despite(exceptions memory.Exceptions, g lesson.Guard, trips func(lesson.Guard) (string, bool)) (string, bool) {
	for _, check := range g.Checks {
		part := g
		part.Checks = []lesson.Check{check}
		if _, tripped := trips(part); !tripped {
			continue
		}
		for _, folder := range exceptions.To(g, check) {
			part.Within = append(slices.Clip(part.Within), "!"+folder)
		}
		if why, tripped := trips(part); tripped {
			return why, true
		}
	}
	return "", false
}

// EditedFor returns the ids of the lessons with a stop check and folders, in which an action edits.
func (e Enforcer) EditedFor(action *guard.Analysis) (ids []string, err error) {
	for _, holder := range e.mem.Stores() {
		lessons, failure := holder.Triggered(lesson.OnStop)
		err = errors.Join(err, failure)
		for _, l := range lessons {
			if len(l.Guard.Within) > 0 && action.EditsWithin(l.Guard.Within) {
				ids = append(ids, l.ID)
			}
		}
	}
	return ids, err
}

// NeedsMet returns the keys of the guards' needs that a successful action meets.
func (e Enforcer) NeedsMet(action *guard.Analysis) (keys []string, err error) {
	_, err = e.trips([]string{lesson.OnSuccess}, true, func(g lesson.Guard) (string, bool) {
		for _, check := range g.Checks {
			if check.Needs != nil && check.Kind != lesson.ChangeCheck && action.Meets(*check.Needs) {
				keys = append(keys, guard.NeedKey(*check.Needs))
			}
		}
		return "", false
	})
	return keys, err
}

// Lifted returns the lessons whose guard the user's words set aside for now.
func (e Enforcer) Lifted(m *english.Message) (lifted []lesson.Lesson, err error) {
	if !compile.MayLift(m) {
		return nil, nil
	}
	entries, err := e.mem.Guards()
	for _, l := range entries {
		if l.Enforced() && l.OverriddenBy == "" && compile.Lifts(m, *l.Guard) {
			lifted = append(lifted, l.Lesson)
		}
	}
	return lifted, err
}

// Requested returns the lessons whose guard forbids something that the user's
// words ask for.
func (e Enforcer) Requested(m *english.Message) ([]lesson.Lesson, error) {
	if !e.mem.Remembers() {
		return nil, nil
	}
	request := compile.ReadRequest(m)
	triggers := request.Triggers()
	if len(triggers) > 0 {
		triggers = append(triggers, lesson.OnCommand)
	}
	trips, err := e.trips(triggers, false, func(g lesson.Guard) (string, bool) { return "", request.RunsInto(g, e.mem.Project.Worktree) })
	lessons := make([]lesson.Lesson, len(trips))
	for i, trip := range trips {
		lessons[i] = trip.Lesson
	}
	return lessons, err
}
