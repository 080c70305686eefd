package cli

import (
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/transfer/export"
	"rlhf/internal/words"
)

func newExportKTOCmd(a *runner) *cobra.Command {
	return newExportTrainingCmd(a, export.KTO, "Write praised and corrected answers for TRL's KTOTrainer",
		`Write a JSON line {"prompt","completion","label"} for each answer that you praised
(true) or corrected (false).`)
}

func newExportDPOCmd(a *runner) *cobra.Command {
	return newExportTrainingCmd(a, export.DPO, "Write pairs of corrected and accepted answers for TRL's DPOTrainer",
		`Write a JSON line {"prompt","chosen","rejected"} for each answer that you corrected
and whose later replacement, for the same task, you praised.`)
}

func newExportTrainingCmd(a *runner, method export.Method, short, long string) *cobra.Command {
	var path string
	dataset, name := export.Dataset{Method: method}, string(method)
	cmd := &cobra.Command{
		Use:     name,
		Short:   short,
		Long:    long + "\n\nSecrets are redacted. rlhf itself trains no agent: this is data for your own training.",
		Example: "  rlhf export " + name + " -o " + name + ".jsonl\n  rlhf export " + name + " --conversational",
		Args:    noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			counts, err := writeOutput(a, path, func(w io.Writer) (export.TrainingCounts, error) { return mem.Exporter.ExportTraining(w, dataset) })
			if err == nil {
				a.sayTrainingCounts(method, counts)
			}
			return err
		}),
	}
	addOutputFlag(cmd, &path)
	cmd.Flags().BoolVar(&dataset.Conversational, "conversational", false, "write lists of messages, for a model with a chat template")
	return cmd
}

func (a *runner) sayTrainingCounts(method export.Method, counts export.TrainingCounts) {
	a.say("wrote %s; %s had too little context (no task or no answer)", words.Counted(counts.Rows, "row"), words.Counted(counts.NoContext, "record"))
	if method == export.DPO {
		a.say("%s had no counterpart; a pair is a corrected answer and a later one that you praised", words.Counted(counts.Unpaired, "answer"))
	}
	if counts.Rows == 0 {
		a.say("rows come from what you tell an agent about its answers; `rlhf backfill` reads past sessions")
	}
}
