package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/learn/proposal"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func newUpCmd(a *runner) *cobra.Command {
	return newVoteCmd(a, lesson.Positive, &cobra.Command{
		Use:   "up [TEXT]",
		Short: "Record that something went well",
		Example: `  rlhf up "Writing the failing test first worked well"
  rlhf up`,
	})
}

func newDownCmd(a *runner) *cobra.Command {
	return newVoteCmd(a, lesson.Negative, &cobra.Command{
		Use:   "down [TEXT]",
		Short: "Record that something went wrong",
		Example: `  rlhf down "Never edit generated files; change the schema instead"
  rlhf down -- -1 wrong file`,
	})
}

func newVoteCmd(a *runner, signal lesson.Signal, cmd *cobra.Command) *cobra.Command {
	var tags []string
	cmd.Annotations, cmd.ValidArgsFunction = agentWrites(), cobra.NoFileCompletions
	cmd.Long = cmd.Short + `. All feedback is counted; it also becomes a
lesson if it makes sense without the conversation.`
	cmd.Flags().StringSliceVar(&tags, "tag", nil, "label it with `TAG` (repeatable)")
	cmd.RunE = a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
		given := lesson.Feedback{Signal: signal, Text: strings.TrimSpace(strings.Join(args, " ")), Source: source()}
		given.Tags = tags
		all, err := mem.Capturer.Record(cmd.Context(), given)
		if err != nil {
			return err
		}
		return a.print(newRecorded(all[0]), func(io.Writer) { a.sayRecorded(all[0]) })
	})
	return cmd
}

// recorded is the JSON form of stored feedback.
type recorded struct {
	ID      string        `json:"id"`
	Signal  lesson.Signal `json:"signal"`
	Known   bool          `json:"known"`
	Lessons []learned     `json:"lessons"`
}

func newRecorded(captured memory.Captured) recorded {
	lessons := mapped(captured.Outcomes, func(o memory.Outcome) learned { return newLearned(proposal.Result{Outcome: o}) })
	return recorded{captured.Feedback.ID, captured.Feedback.Signal, captured.Known, lessons}
}

func (a *runner) sayRecorded(captured memory.Captured) {
	a.say("recorded %s feedback %s", captured.Feedback.Signal, captured.Feedback.ID)
	if captured.Feedback.Cut {
		a.say("the text was cut at the limit of %d characters", lesson.MaxFeedbackChars)
	}
	for _, outcome := range captured.Outcomes {
		a.sayOutcome(outcome)
	}
	if len(captured.Outcomes) == 0 {
		a.say("it is counted, but states no lesson; add one with `rlhf learn TEXT`")
	}
}
