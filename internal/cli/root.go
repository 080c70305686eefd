// Package cli is the command line: each command parses, calls and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	_ "rlhf/internal/store/sqlite" // the index's driver
)

// Streams are a process's standard streams. Data goes to Out, messages to Err.
type Streams struct {
	In  io.Reader
	Out io.Writer
	Err io.Writer
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("already reported")

// Main runs rlhf and returns its exit status.
func Main(args []string, streams Streams) int {
	root := rootFor(&runner{Streams: streams}, args)
	root.SetArgs(args)
	err := root.ExecuteContext(context.Background())
	if err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintf(streams.Err, "rlhf: %v\n", withNextStep(err))
	}
	return 1
}

// Commands returns the command tree, from which manuals and completions are made.
func Commands() *cobra.Command { return newRoot(&runner{}) }

func newRoot(a *runner) *cobra.Command {
	root := &cobra.Command{
		Use:         "rlhf",
		Annotations: agentReads(),
		Short:       "Correct your coding agent once",
		Long: `Correct your coding agent once: rlhf notices your corrections, keeps them as
lessons on this machine, and reminds the agent when they matter.

First steps:
  rlhf init                          set this project up, then work as usual
  rlhf learn "Never use yarn here"   teach a lesson yourself
  rlhf list                          see what has been learned
  rlhf                               see how things stand, and what waits`,
		Version: thisBuild().Version,
		RunE:    a.withMemory(a.runOverview),
	}
	a.attach(root)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w\nrun `%s --help` for the flags; put -- before text that starts with a dash", err, cmd.CommandPath())
	})
	shortenHelp(root, slices.Concat(
		addSection(root, "Set up:", 2, newInitCmd(a), newDoctorCmd(a),
			newUninstallCmd(a), newRecoverCmd(a), newModelCmd(a), newHookCmd(a), newMCPCmd(a), newVersionCmd(a)),
		addSection(root, "Teach:", 2, newLearnCmd(a), newReflectCmd(a),
			newUpCmd(a), newDownCmd(a), newIngestCmd(a), newBackfillCmd(a), newImportCmd(a)),
		addSection(root, "Find and manage lessons:", 8,
			newListCmd(a), newQueryCmd(a), newShowCmd(a), newEditCmd(a), newForgetCmd(a), newReviewCmd(a), newGuardCmd(a), newRulesCmd(a),
			newCheckCmd(a), newRecallCmd(a), newContextCmd(a), newPinCmd(a), newUnpinCmd(a), newRestoreCmd(a), newPromoteCmd(a),
			newMergeCmd(a), newUndoCmd(a), newTeamCmd(a), newSyncCmd(a), newExportCmd(a)),
		addSection(root, "Inspect and maintain:", 2, newWhyCmd(a), newReportCmd(a),
			newDashboardCmd(a), newStatusCmd(a), newStatusLineCmd(a), newStatsCmd(a), newMetricsCmd(a), newDetectCmd(a), newIndexCmd(a), newMaintainCmd(a)),
	))
	return root
}

// attach gives a root command the streams and the global flags.
func (a *runner) attach(root *cobra.Command) {
	root.SilenceUsage, root.SilenceErrors = true, true
	root.SetIn(a.In)
	root.SetOut(a.Out)
	root.SetErr(a.Err)
	root.PersistentFlags().StringVarP(&a.dir, "directory", "C", "", "work on the project at `DIR`")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print data as JSON")
}

func withNextStep(err error) error {
	switch {
	case errors.Is(err, lesson.ErrNotFound):
		return fmt.Errorf("%w\nrun `rlhf list` to see the ids, or `rlhf query TEXT` to search", err)
	case errors.Is(err, store.ErrAmbiguous):
		return fmt.Errorf("%w\ngive more of the id", err)
	case errors.Is(err, store.ErrBusy):
		return fmt.Errorf("%w\nwait for the other rlhf to finish, and try again", err)
	case store.IsFull(err):
		return fmt.Errorf("%w\nfree some disk space, and try again", err)
	case store.IsReadOnly(err):
		return fmt.Errorf("%w\nmake that path writable, and try again", err)
	}
	return err
}
