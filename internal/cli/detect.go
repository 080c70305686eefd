package cli

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
)

type detection struct {
	Label      lesson.Signal `json:"label"`
	Rule       bool          `json:"rule"`
	Confidence float64       `json:"confidence"`
	Lessons    []string      `json:"lessons"`
	Error      string        `json:"error,omitempty"`
}

func newDetectCmd(a *runner) *cobra.Command {
	var previous string
	cmd := &cobra.Command{
		Use:         "detect [TEXT]",
		Annotations: agentReads(),
		Short:       "Show what the hook would make of a message, storing nothing",
		Long: `Show whether a message is feedback, and which lessons it states. Nothing is stored.

Without TEXT, read JSON lines {"text","previous"}, where "previous" is what the
agent had just said, and print a JSON line for each. A bad line gets an "error"
field, and makes the exit status 1; blank lines are skipped.`,
		Example: `  rlhf detect "no, never use yarn here"
  rlhf detect < messages.jsonl`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(_ *cobra.Command, args []string) error {
			mem, err := app.Open(a.options())
			if err != nil {
				return err
			}
			defer mem.Close()
			if text := strings.Join(args, " "); len(args) > 0 && text != "-" {
				found := detectIn(mem, text, previous)
				return a.print(found, found.print)
			}
			return a.detectLines(mem, previous)
		},
	}
	cmd.Flags().StringVar(&previous, "previous", "", "the `TEXT` that the agent had just said")
	return cmd
}

// detectLines answers bad lines too, so that output and input stay in step.
func (a *runner) detectLines(mem *app.App, previous string) error {
	var failed error
	err := eachTextLine(a.stdin(`JSON lines {"text","previous"}`), func(line textLine) error {
		switch {
		case line.blank:
			return nil
		case line.err != nil:
			failed = errReported
			a.say("rlhf: line %d: %v", line.number, line.err)
			return a.printJSON(detection{Label: lesson.None, Lessons: []string{}, Error: line.err.Error()})
		}
		return a.printJSON(detectIn(mem, line.text, cmp.Or(line.fields.Get("previous").Str, previous)))
	})
	return cmp.Or(err, failed)
}

func detectIn(mem *app.App, text, previous string) detection {
	verdict, drafts := mem.Capturer.Detect(english.Read(text), lesson.Turn{Said: previous}, nil)
	lessons := mapped(drafts, func(draft lesson.Draft) string { return draft.Text })
	return detection{Label: verdict.Signal, Rule: verdict.Rule, Confidence: verdict.Confidence, Lessons: lessons}
}

func (d detection) print(w io.Writer) {
	row(w, "label", d.Label)
	row(w, "rule", d.Rule)
	row(w, "confidence", twoPlaces(d.Confidence))
	for _, text := range d.Lessons {
		row(w, "lesson", text)
	}
}
