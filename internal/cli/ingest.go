package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

func newIngestCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "ingest",
		Annotations: agentWrites(),
		Short:       "Record feedback given as JSON on stdin",
		Long: `Record {"feedback","context","id"} objects from stdin: one, many, or an array.
A record whose id and content are known adds nothing. If any record is bad,
nothing is recorded.`,
		Example: `  echo '{"feedback":"negative","context":"Never force-push to main"}' | rlhf ingest
  rlhf ingest --json < feedback.jsonl`,
		Args: noArgs(),
		RunE: a.withMemory(a.runIngest),
	}
}

func (a *runner) runIngest(cmd *cobra.Command, _ []string, mem *app.App) error {
	given, err := readFeedback(a.stdin(`{"feedback","context"} objects`))
	if err != nil {
		return err
	}
	if len(given) == 0 {
		a.say("stdin held no records; see `rlhf ingest --help` for their form")
		return nil
	}
	all, err := mem.Capturer.Record(cmd.Context(), given...)
	if err != nil {
		return fmt.Errorf("stopped after %d of %s: %w", len(all), words.Counted(len(given), "record"), err)
	}
	known := 0
	var outcomes []memory.Outcome
	for _, captured := range all {
		if outcomes = append(outcomes, captured.Outcomes...); captured.Known {
			known++
		}
		if err := a.printIfJSON(newRecorded(captured)); err != nil {
			return err
		}
	}
	if !a.json {
		a.say("%s added, %d already known; %s", words.Counted(len(all)-known, "record"), known, summariseOutcomes(outcomes))
	}
	return nil
}

func readFeedback(r io.Reader) (given []lesson.Feedback, _ error) {
	for feedback, err := range record.Read(r) {
		if err != nil {
			return nil, fmt.Errorf("%w\nnothing was recorded", err)
		}
		feedback.Source = source()
		given = append(given, feedback)
	}
	return given, nil
}
