package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func newRestoreCmd(a *runner) *cobra.Command {
	// What was forgotten may be a proposal that the user turned down.
	faded := func(e memory.Entry) bool { return e.Status == lesson.Archived }
	return a.forEachID(&cobra.Command{
		Use:     "restore ID...",
		Short:   "Put a forgotten, faded or superseded lesson back in use",
		Example: "  rlhf restore 3fa9",
	}, perLesson{retired: true, asGiven: wasMerged, check: restorable, all: lessonsThat(faded), allAre: "every lesson that has faded", do: func(ctx context.Context, mem *app.App, id string) error {
		entry, err := mem.Restore(ctx, id)
		if err != nil {
			return err
		}
		return a.printChanged("restored", entry)
	}})
}

func restorable(_ *app.App, e memory.Entry) error {
	if e.Status == lesson.Pending || e.Offer != nil && e.Status != lesson.Active {
		return fmt.Errorf("lesson %s is for `rlhf review` or `rlhf team accept` to put to use", e.ID)
	}
	return nil
}
