package memory

import (
	"cmp"
	"slices"

	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Trip is a guard that a call or a stop runs into.
type Trip struct {
	Lesson lesson.Lesson
	Why    string
}

// Judgement is what the guards make of a tool call.
type Judgement struct {
	Action *guard.Action
	// Trips come strictest first.
	Trips []Trip
}

// Judge checks a call against the enforced guards, or against all. It runs nothing.
func (s *Service) Judge(call tool.Call, met func(lesson.Need) bool, all bool) (Judgement, error) {
	action := s.Analyse(call)
	trips, err := s.trips(action.Triggers(), all, func(g lesson.Guard) (string, bool) { return guard.Trips(g, action, met) })
	return Judgement{Action: action, Trips: trips}, err
}

// JudgeStop returns the guards that the agent has yet to satisfy.
func (s *Service) JudgeStop(met func(lesson.Need) bool) ([]Trip, error) {
	return s.trips([]string{lesson.OnStop}, false, func(g lesson.Guard) (string, bool) { return guard.Unmet(g, met) })
}

// Analyse works out what a call does in this project.
func (s *Service) Analyse(call tool.Call) *guard.Action {
	return guard.Analyse(call, s.Project.Worktree, s.Project.Root)
}

func (s *Service) trips(triggers []string, all bool, check func(lesson.Guard) (string, bool)) ([]Trip, error) {
	lessons, err := s.triggered(triggers, all)
	var trips []Trip
	for _, l := range lessons {
		if why, tripped := check(*l.Guard); tripped && !s.isOverridden(l.ID) {
			trips = append(trips, Trip{l, why})
		}
	}
	strictness := func(t Trip) int { return slices.Index(lesson.GuardModes, t.Lesson.Guard.Mode) }
	slices.SortStableFunc(trips, func(a, b Trip) int { return cmp.Compare(strictness(a), strictness(b)) })
	return trips, err
}

func (s *Service) triggered(triggers []string, all bool) (found []lesson.Lesson, err error) {
	for _, holder := range s.readable() {
		lessons, err := holder.store.Triggered(triggers...)
		if err != nil {
			return found, err
		}
		for _, l := range lessons {
			if (all || l.Enforced()) && s.inThisSession(l) {
				found = append(found, l)
			}
		}
	}
	return found, nil
}

// isOverridden reports whether a lesson of the project's contradicts one from elsewhere.
func (s *Service) isOverridden(id string) bool {
	if !s.store.Readable() {
		return false
	}
	overridden, _ := s.store.Overrides(id, lesson.SessionHash(s.options.Session)) // a broken index has failed Triggered already
	return overridden
}

// NeedsMet returns the keys of the guards' needs that a successful action meets.
func (s *Service) NeedsMet(action *guard.Action) (keys []string, err error) {
	lessons, err := s.triggered([]string{lesson.OnSuccess}, true)
	for _, l := range lessons {
		for _, check := range l.Guard.Checks {
			if check.Needs != nil && action.Meets(*check.Needs) {
				keys = append(keys, guard.NeedKey(*check.Needs))
			}
		}
	}
	return keys, err
}

// Lifted returns the lessons whose guard the user's words set aside for now.
func (s *Service) Lifted(voice string) (lifted []lesson.Lesson, err error) {
	if !compile.MayLift(voice) {
		return nil, nil
	}
	entries, err := s.Guards()
	for _, e := range entries {
		if e.Enforced() && compile.Lifts(voice, *e.Guard) {
			lifted = append(lifted, e.Lesson)
		}
	}
	return lifted, err
}

// Requested returns the lessons whose guard forbids something that the user's
// words ask for.
func (s *Service) Requested(voice string) ([]lesson.Lesson, error) {
	if !s.Remembers() {
		return nil, nil
	}
	request := compile.ReadRequest(voice)
	lessons, err := s.triggered(request.Triggers(), false)
	return slices.DeleteFunc(lessons, func(l lesson.Lesson) bool { return !request.RunsInto(*l.Guard, s.Project.Worktree) }), err
}
