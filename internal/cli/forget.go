package cli

import (
	"context"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

func newForgetCmd(a *runner) *cobra.Command {
	var purge bool
	cmd := a.forEachID(&cobra.Command{
		Use:        "forget ID...",
		SuggestFor: []string{"rm", "remove", "delete"},
		Short:      "Take a lesson out of use",
		Long: `Take a lesson out of use. It stays in the history and can be restored, unless
--purge erases its words and those of the feedback behind it.`,
		Example: `  rlhf forget 3fa9
  rlhf forget --purge 3fa9`,
	}, perLesson{asGiven: func(memory.Entry) bool { return purge }, do: func(ctx context.Context, mem *app.App, id string) error {
		if purge {
			return a.purge(ctx, mem, id)
		}
		entry, err := mem.Forget(ctx, id)
		if err != nil {
			return err
		}
		return a.report(entry, "forgot %s: %s\nundo with `rlhf restore %[1]s`", entry.ID, brief(entry.Lesson))
	}})
	cmd.Flags().BoolVar(&purge, "purge", false, "also erase its words from every file; cannot be undone")
	return cmd
}

func (a *runner) purge(ctx context.Context, mem *app.App, id string) error {
	hadTables := mem.Exporter.HasLanceDB()
	successor, moved := mem.LivesOn(id)
	purged, err := mem.PurgeEverywhere(ctx, id, databaseOf(mem).Purge)
	if err != nil {
		return err
	}
	if hadTables && !mem.Exporter.HasLanceDB() {
		a.say("removed the LanceDB tables; write them again with `rlhf index --lancedb`")
	}
	err = a.report(purged, "purged %s: its words are erased from the store", purged.ID)
	if _, l, findErr := mem.Find(successor.ID); moved && findErr == nil && l.InForce() {
		a.say("it lives on as %s, which is still in use; `rlhf forget --purge %[1]s` erases that too", l.ID)
	}
	for _, path := range purged.Remains {
		a.say("but they remain in %s, as your own text, a shared or exported copy, or part of another lesson; remove them there", words.OneLine(shortPath(path)))
	}
	return err
}
