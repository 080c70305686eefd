package reflection

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/guard"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

const (
	maxAnswerBytes = 1 << 20
	// maxProposals keeps an answer within one transaction of the store.
	maxProposals = 250
)

// Report is what a run did.
type Report struct {
	Briefs   int `json:"briefs"`
	Messages int `json:"messages"`
	// Left counts the messages that wait for the next run.
	Left int `json:"left"`
	// Repeated counts the answers that had been applied before.
	Repeated int `json:"already_applied"`
	// Tokens is the models' own count, or else an estimate.
	Tokens int      `json:"tokens"`
	Models []string `json:"models,omitempty"`
	// RuleGuards counts the guards for written rules that proved themselves, and
	// RuleFaults says what is wrong with each of the others.
	RuleGuards int      `json:"rule_guards,omitempty"`
	RuleFaults []string `json:"rule_faults,omitempty"`

	Results []proposal.Result `json:"-"`
	// Lessons are those in use that the run made or added to, as they now
	// stand, the most often said first.
	Lessons []lesson.Lesson `json:"-"`
}

// Changes counts the proposals that changed something.
func (r Report) Changes() (count int) {
	for _, result := range r.Results {
		if result.Refused == "" && !result.Idle {
			count++
		}
	}
	return count
}

// entry is a proposal, which in the answer on rules files names a line.
type entry struct {
	lesson.Proposal
	File string `json:"file"`
	Line int    `json:"line"`
}

func parseAnswer(data []byte) ([]entry, error) {
	var a struct {
		Lessons []entry `json:"lessons"`
	}
	if len(data) > maxAnswerBytes {
		return nil, errors.New("it is over the limit of 1 MiB")
	}
	err := proposal.Decode(data, &a)
	switch {
	case err != nil && len(data) > 0 && data[0] == '{':
		return nil, err
	case a.Lessons == nil:
		return nil, errors.New(`it is not an object with a list of "lessons"`)
	case len(a.Lessons) > maxProposals:
		return nil, fmt.Errorf("it has %d lessons, and the limit is %d", len(a.Lessons), maxProposals)
	}
	return a.Lessons, nil
}

// apply stores all that an answer earns in one transaction, and only then
// counts the brief's messages as done. After a crash between the two they are
// read again, which adds no evidence twice.
func (r *Reflection) apply(ctx context.Context, b *Brief, entries []entry, report *Report) error {
	if len(b.excerpts) > 0 {
		return r.applyToRules(b, entries, report)
	}
	from := proposal.Proposer{Author: lesson.ByReflection, Shown: b.shown}
	keys := []string{briefKey(b.ID)}
	for _, m := range b.messages {
		from.Messages, keys = append(from.Messages, m.Feedback), append(keys, m.Keys...)
	}
	var sound []lesson.Proposal
	var refused []proposal.Result
	var guardFaults []error
	for _, e := range entries {
		p := e.Proposal
		clean, guardFault, err := r.salvage(p)
		if err != nil {
			refused = append(refused, proposal.Refusal(p, err))
		} else {
			sound, guardFaults = append(sound, clean), append(guardFaults, guardFault)
		}
	}
	if err := r.mem.Own.Create(); err != nil {
		return err
	}
	results, err := proposal.Submit(ctx, r.mem, from, sound...)
	if err != nil {
		return err
	}
	tidied := slices.Clone(b.untidy)
	for i, result := range results {
		if tidied = append(tidied, result.Lesson.ID); guardFaults[i] != nil {
			results[i].Failures = append(results[i].Failures, guard.Failure(guardFaults[i].Error()))
		}
	}
	for _, id := range tidied {
		keys = append(keys, lessonKey(id))
	}
	report.Briefs, report.Messages = report.Briefs+1, report.Messages+len(b.messages)
	report.Results = slices.Concat(report.Results, results, refused)
	return r.cursor.advance(r.mem.Now(), keys)
}

// salvage keeps a lesson whose label or guard is faulty, as nobody is there to mend it.
func (r *Reflection) salvage(p lesson.Proposal) (clean lesson.Proposal, guardFault, err error) {
	if !slices.Contains(lesson.Types, p.Type) {
		p.Type = ""
	}
	p.Scene, p.Tags = "", nil
	p.Quotes = p.Quotes[:min(len(p.Quotes), lesson.MaxListed)]
	if clean, err = proposal.Clean(p, nil); err != nil && p.Guard != nil {
		guardFault, p.Guard = err, nil
		clean, err = proposal.Clean(p, nil)
	}
	return clean, guardFault, err
}

// finish lists the lessons as they now stand, and tells the user.
func (r *Reflection) finish(report *Report) error {
	var ids []string
	for _, result := range report.Results {
		if id := result.Lesson.ID; id != "" && !result.Idle && result.Action != memory.Retracted && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	var err error
	report.Lessons, err = r.mem.Active(ids)
	slices.SortStableFunc(report.Lessons, func(a, b lesson.Lesson) int { return b.Evidence - a.Evidence })
	if r.options.Notify {
		err = errors.Join(err, proposal.Announce(r.mem.Project, report.Results))
	}
	return err
}
