package cli

import (
	"context"

	"rlhf/internal/app"
	"rlhf/internal/memory"

	"github.com/spf13/cobra"
)

func newPinCmd(a *runner) *cobra.Command {
	var off bool
	cmd := a.forEachID(&cobra.Command{
		Use:   "pin ID...",
		Short: "Keep a lesson from fading, and put it first",
		Example: `  rlhf pin 3fa9
  rlhf pin --off 3fa9`,
	}, perLesson{check: func(mem *app.App, e memory.Entry) error {
		if off {
			return nil
		}
		return inUse(mem, e)
	}, do: func(ctx context.Context, mem *app.App, id string) error {
		return a.setPinned(ctx, mem, id, !off)
	}})
	cmd.Flags().BoolVar(&off, "off", false, "unpin it")
	return cmd
}

func newUnpinCmd(a *runner) *cobra.Command {
	pinned := func(e memory.Entry) bool { return e.Pinned }
	return a.forEachID(&cobra.Command{
		Use:     "unpin ID...",
		Short:   "Take the pin off a lesson",
		Example: "  rlhf unpin 3fa9",
	}, perLesson{all: lessonsThat(pinned), allAre: "every pinned lesson", do: func(ctx context.Context, mem *app.App, id string) error {
		return a.setPinned(ctx, mem, id, false)
	}})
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
