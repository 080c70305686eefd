package cli

import (
	"context"

	"rlhf/internal/app"

	"github.com/spf13/cobra"
)

func newPinCmd(a *runner) *cobra.Command {
	var off bool
	cmd := &cobra.Command{
		Use:     "pin ID",
		GroupID: groupLessons,
		Short:   "Keep a lesson from fading, and put it first",
		Example: `  rlhf pin 3fa9
  rlhf pin --off 3fa9`,
		Args:              oneID(),
		ValidArgsFunction: a.completeID(true),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			return a.setPinned(cmd.Context(), mem, args[0], !off)
		}),
	}
	cmd.Flags().BoolVar(&off, "off", false, "unpin it")
	return cmd
}

func newUnpinCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:               "unpin ID",
		GroupID:           groupLessons,
		Short:             "Take the pin off a lesson",
		Example:           "  rlhf unpin 3fa9",
		Args:              oneID(),
		ValidArgsFunction: a.completeID(true),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			return a.setPinned(cmd.Context(), mem, args[0], false)
		}),
	}
}

func (a *runner) setPinned(ctx context.Context, mem *app.App, id string, pinned bool) error {
	entry, err := mem.Pin(ctx, id, pinned)
	if err != nil {
		return err
	}
	if pinned {
		return a.printChanged("pinned", entry)
	}
	return a.printChanged("unpinned", entry)
}
