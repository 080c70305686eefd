package cli

import (
	"fmt"

	"rlhf/internal/guard"
	"rlhf/internal/learn/notice"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// learned is the JSON form of what became of a proposal.
type learned struct {
	ID       string        `json:"id"`
	Action   memory.Change `json:"action"`
	Text     string        `json:"text"`
	Status   lesson.Status `json:"status"`
	Replaced []string      `json:"replaced"`
	Guard    *lesson.Guard `json:"guard,omitempty"`

	Source lesson.Source `json:"source,omitempty"`
	Quotes []string      `json:"quotes,omitempty"`
	Within []string      `json:"within,omitempty"`
	Cues   *lesson.Cues  `json:"cues,omitempty"`
	// Why says why it was refused, waits for review, or lacks the user's authority.
	Why      string          `json:"why,omitempty"`
	Failures []guard.Failure `json:"guard_failures,omitempty"`
}

func newLearned(result proposal.Result) learned {
	if result.Refused != "" {
		return learned{Action: "refused", Text: result.Proposed, Replaced: []string{}, Why: result.Refused}
	}
	l := result.Lesson
	out := learned{
		ID: l.ID, Action: result.Action, Text: l.Text, Status: l.Status, Replaced: idsOf(result.Replaced), Guard: l.Guard,
		Source: l.Source, Quotes: l.Quotes, Within: l.Within, Cues: l.Cues, Why: result.Unverified, Failures: result.Failures,
	}
	if l.Status == lesson.Pending {
		out.Why = l.Request.Why
	}
	return out
}

func (a *runner) sayOutcome(outcome memory.Outcome) {
	l := outcome.Lesson
	switch {
	case outcome.Idle && outcome.Action == memory.Retracted:
		a.say("nothing changed: that lesson was out of use already")
		return
	case outcome.Idle:
		a.say("nothing changed: that was known already")
		return
	case outcome.Action == memory.Held, outcome.Action == memory.Retracted, outcome.Action == memory.Updated, len(outcome.Absorbed) > 0:
		a.say("%s", notice.Summary(outcome))
		return
	case l.Status == lesson.Superseded:
		a.say("kept %s out of use, since it contradicts %s, which stands: %s", l.ID, l.Successor, brief(l))
	case outcome.Action == memory.Merged:
		a.say("reinforced %s (said %d times): %s", l.ID, l.Evidence, brief(l))
	default:
		a.say("learned %s: %s", l.ID, brief(l))
	}
	a.sayGuard(l)
	for _, old := range outcome.Replaced {
		a.say("  it replaces %s: %s", old.ID, brief(old))
	}
}

func (a *runner) sayFaults(results []proposal.Result) {
	for _, result := range results {
		for _, fault := range result.Faults() {
			a.say("%s", words.OneLine(fault))
		}
	}
}

func summariseOutcomes(outcomes []memory.Outcome) string {
	by, guarded := map[memory.Change]int{}, map[string]bool{}
	for _, outcome := range outcomes {
		by[outcome.Action]++
		if outcome.Lesson.Guard != nil {
			guarded[outcome.Lesson.ID] = true
		}
	}
	summary := fmt.Sprintf("%s created, %d reinforced, %d replaced", words.Counted(by[memory.Created], "lesson"), by[memory.Merged], by[memory.Superseded])
	for _, action := range []memory.Change{memory.Updated, memory.Retracted} {
		if by[action] > 0 {
			summary += fmt.Sprintf(", %d %s", by[action], action)
		}
	}
	if by[memory.Held] > 0 {
		summary += fmt.Sprintf(", %d waiting for `rlhf review`", by[memory.Held])
	}
	if len(guarded) > 0 {
		summary += fmt.Sprintf("\n%d with a guard; `rlhf guard list` shows which are enforced", len(guarded))
	}
	return summary
}
