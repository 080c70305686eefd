// Package proposal checks what a person or a model proposes, and hands what
// passes to the memory. A model's output is untrusted, and so is all that it
// read: it speaks for the user only as far as their own words bear it out.
package proposal

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/learn/notice"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/project"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Proposer says who makes some proposals, and what they may rest on.
type Proposer struct {
	// Author is empty for a person, who needs no quotes.
	Author lesson.Author
	// Messages are the user's, oldest first, as memory.Quotable returns them.
	Messages []lesson.Feedback
	// Shown lists the lessons that the author had in front of them.
	Shown []string
	// Pinned and Feedback are given to every lesson.
	Pinned   bool
	Feedback []string
	// Doubt, if set, is why every proposal waits for review.
	Doubt string
}

// Result is what became of one proposal.
type Result struct {
	memory.Outcome
	// Proposed is the proposal's own text.
	Proposed string
	// Refused says why nothing was stored.
	Refused string
	// Unverified says why an agent's quotes gave it no authority.
	Unverified string
	// Failures are why its guard is not on.
	Failures []guard.Failure
	// own marks an agent's own lesson. Its echo of a known one is no news.
	own bool
}

// Submit checks proposals, which Clean has passed, with no lock held, and then
// applies those that are not refused. With an error it returns those that are safe.
func Submit(ctx context.Context, mem *memory.Memory, from Proposer, proposals ...lesson.Proposal) ([]Result, error) {
	c := &checker{mem: mem, Proposer: from, claimed: map[string]bool{}}
	results := make([]Result, len(proposals))
	var checked []memory.Proposal
	for i, p := range proposals {
		results[i].Proposed = words.OneLine(redact.Text(p.Text))
		said, err := c.check(p, &results[i])
		if err != nil {
			return nil, err
		}
		if results[i].Refused == "" {
			checked = append(checked, said)
		}
	}
	outcomes, err := mem.Learn(ctx, checked...)
	for i := range results {
		if results[i].Refused != "" {
			continue
		}
		if len(outcomes) == 0 {
			return slices.Clip(results[:i]), err
		}
		results[i].Outcome, outcomes = outcomes[0], outcomes[1:]
	}
	return results, err
}

// Faults says, a sentence each, where a proposal got less than it asked for.
func (r Result) Faults() (faults []string) {
	if r.Refused != "" {
		return []string{fmt.Sprintf("refused “%s”: %s", words.Clip(cmp.Or(r.Proposed, "a change to a lesson"), 80), r.Refused)}
	}
	if r.Unverified != "" {
		faults = append(faults, fmt.Sprintf("the proposal for %s is the agent's own, and enforces and replaces nothing of the user's: %s", r.Lesson.ID, r.Unverified))
	}
	for _, failure := range r.Failures {
		faults = append(faults, fmt.Sprintf("the guard proposed for %s is not on: %s", r.Lesson.ID, failure))
	}
	return faults
}

// Announce leaves a line on each change for the user, who does not see a model's calls.
func Announce(p project.Project, results []Result) error {
	var lines []string
	for _, result := range results {
		if result.Refused == "" && result.Lesson.Status != lesson.Superseded && (result.Action != memory.Merged || !result.own) {
			lines = append(lines, notice.Line(result.Outcome))
		}
	}
	return notice.Queue(p, lines...)
}
