package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/learn/typed"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

type learnFlags struct {
	// labels holds what the flags say of every lesson.
	labels lesson.Lesson
	user   bool
}

func newLearnCmd(a *runner) *cobra.Command {
	var flags learnFlags
	cmd := &cobra.Command{
		Use:         "learn TEXT | -",
		Annotations: agentWrites("--pin", "--user"),
		Short:       "Add a lesson",
		Long: `Add a lesson, worded so that it makes sense without the conversation. One that
is already known is reinforced; one that it contradicts is superseded.

With -, read proposals as JSON lines. Each has "text", and may have "type",
"scene", "tags", "quotes", "sure", "user", "within", "session", "same_as",
"replaces", "cues" and "guard". If any line is bad, nothing is stored.

A guard has "checks", and the examples "stops" and "passes". An example is
{"command":"…"}, or a file to "read", "create", "edit" or "delete", with any
"content". The kinds of check are:
` + proposal.CheckShapes,
		Example: `  rlhf learn "Back up the billing database before any migration"
  rlhf learn --user --type preference "Keep commit subjects short"
  rlhf learn - --json < lessons.jsonl`,
		Args:              wantArgs(1, -1, "the lesson's text, or - to read JSON lines"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			return a.runLearn(cmd.Context(), mem, args, flags)
		}),
	}
	addChoiceFlag(cmd, &flags.labels.Type, "type", "the lesson's `TYPE`", lesson.Types)
	a.addSceneFlag(cmd, &flags.labels.Scene, "the lesson's `SCENE`, in place of the one its words suggest")
	cmd.Flags().StringSliceVar(&flags.labels.Tags, "tag", nil, "label it with `TAG` (repeatable)")
	cmd.Flags().BoolVar(&flags.labels.Pinned, "pin", false, "pin it, so that it never fades and comes first")
	cmd.Flags().StringSliceVar(&flags.labels.Feedback, "feedback", nil, "link it to the feedback with this `ID`, which it words")
	addWithinFlag(cmd, &flags.labels.Within)
	cmd.Flags().BoolVar(&flags.user, "user", false, "remember it in every project")
	return cmd
}

func (a *runner) runLearn(ctx context.Context, mem *app.App, args []string, flags learnFlags) error {
	proposals, err := a.proposals(args, flags, mem.Scenes())
	if err != nil {
		return err
	}
	from := proposal.Proposer{Messages: typed.Current(mem.Project, mem.Now()), Pinned: flags.labels.Pinned, Feedback: flags.labels.Feedback}
	if source() == lesson.FromAgent {
		from.Author = lesson.ByAgent
	}
	// What rests on nothing in this project leaves no trace in it.
	if flags.user && !slices.ContainsFunc(proposals, func(p lesson.Proposal) bool { return len(p.Quotes)+len(p.Replaces) > 0 || p.SameAs != nil }) {
		if mem, err = mem.Everywhere(); err != nil {
			return err
		}
	}
	results, err := proposal.Submit(ctx, mem.Memory, from, proposals...)
	var outcomes []memory.Outcome
	for _, result := range results {
		// A lesson that was only reinforced has not been pinned by Submit.
		if l := result.Lesson; err == nil && flags.labels.Pinned && !l.Pinned && l.Status == lesson.Active {
			_, err = mem.Pin(ctx, l.ID, true)
		}
		if err := a.printIfJSON(newLearned(result)); err != nil {
			return err
		}
		if result.Refused == "" {
			outcomes = append(outcomes, result.Outcome)
		}
	}
	switch {
	case len(proposals) == 0:
		a.say("stdin held no lessons; see `rlhf learn --help` for their form")
	case a.json || len(outcomes) == 0:
	case len(outcomes) == 1:
		a.sayOutcome(outcomes[0])
	default:
		a.say("%s", summariseOutcomes(outcomes))
	}
	a.sayFaults(results)
	if from.Author != "" {
		err = errors.Join(err, proposal.Announce(mem.Project, results))
	}
	if err == nil && len(outcomes) < len(results) {
		return errReported
	}
	return err
}

// proposals returns what the arguments say, or stdin if they are "-".
func (a *runner) proposals(args []string, flags learnFlags, scenes []string) (proposals []lesson.Proposal, _ error) {
	add := func(p lesson.Proposal) error {
		p.Type, p.Scene, p.User = cmp.Or(p.Type, flags.labels.Type), cmp.Or(p.Scene, flags.labels.Scene), p.User || flags.user
		if len(p.Tags) == 0 {
			p.Tags = flags.labels.Tags
		}
		if len(p.Within) == 0 {
			p.Within = flags.labels.Within
		}
		p, err := proposal.Clean(p, scenes)
		proposals = append(proposals, p)
		return err
	}
	if err := memory.CheckChoice("scene", ifSet(flags.labels.Scene), scenes); err != nil {
		return nil, err
	}
	if text := strings.Join(args, " "); text != "-" {
		err := add(lesson.Proposal{Text: text})
		return proposals, err
	}
	err := eachTextLine(a.stdin(`JSON lines {"text"}`), func(line textLine) error {
		if line.blank {
			return nil
		}
		p, err := proposalOn(line)
		if err == nil {
			err = add(p)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w\nnothing was stored", line.number, err)
		}
		return nil
	})
	return proposals, err
}

// proposalOn reads a line. Its labels may be any JSON value, and one tag needs no list.
func proposalOn(line textLine) (lesson.Proposal, error) {
	if line.err != nil && !line.fields.Get("replaces").Exists() && !line.fields.Get("same_as").Exists() {
		return lesson.Proposal{}, line.err
	}
	var read struct {
		lesson.Proposal
		Type  any `json:"type"`
		Scene any `json:"scene"`
		Tags  any `json:"tags"`
	}
	err := proposal.Decode([]byte(line.fields.Raw), &read)
	p := read.Proposal
	// A check in the guard's own place would be read as no guard at all.
	if err == nil && line.fields.Get("guard.kind").Exists() && len(p.Guard.Checks) == 0 {
		err = errors.New(`a guard lists its checks in "checks"`)
	}
	if err != nil {
		return p, fmt.Errorf("%w; `rlhf learn --help` shows the form", err)
	}
	p.Type, p.Scene = lesson.Type(line.fields.Get("type").String()), line.fields.Get("scene").String()
	for _, tag := range line.fields.Get("tags").Array() {
		p.Tags = append(p.Tags, tag.String())
	}
	return p, nil
}
