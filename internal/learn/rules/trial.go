package rules

import (
	"cmp"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

const triedCalls, shownCalls = 1000, 5

// Trial is what a guard would have done to the project's latest tool calls.
type Trial struct {
	Calls   int `json:"calls"`
	Stopped int `json:"stopped"`
	// Examples are the latest that it would have stopped.
	Examples []string `json:"examples"`
}

// Try gives a Trial to each rule whose guard is not yet on, if there are past calls.
func Try(rules []Rule, p project.Project) {
	untried := func(r Rule) bool { return r.State != Enforced && r.Guard != nil }
	if !slices.ContainsFunc(rules, untried) {
		return
	}
	// Transcripts do not always say what succeeded, so a step counts as done.
	met := func(lesson.Need) bool { return true }
	for _, call := range backfill.PastCalls(p, triedCalls) {
		action := guard.Analyse(call, p.Worktree, p.Root)
		for i, r := range rules {
			if !untried(r) || !slices.ContainsFunc(r.Guard.Checks, func(c lesson.Check) bool { return c.Needs == nil }) {
				continue
			}
			trial := cmp.Or(r.Trial, &Trial{Examples: []string{}})
			rules[i].Trial = trial
			trial.Calls++
			if why, tripped := guard.Trips(*r.Guard, action, met); tripped {
				shown := words.Clip(words.OneLine(redact.Text(cmp.Or(call.Command, why))), 160)
				if trial.Stopped++; len(trial.Examples) < shownCalls && !slices.Contains(trial.Examples, shown) {
					trial.Examples = append(trial.Examples, shown)
				}
			}
		}
	}
}
