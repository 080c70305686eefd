package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
)

func newEditCmd(a *runner) *cobra.Command {
	var given lesson.Lesson
	var cues cueFlags
	cmd := &cobra.Command{
		Use:   "edit ID [TEXT]",
		Short: "Reword a lesson, or change its labels or cues",
		Example: `  rlhf edit 3fa9 "Use pnpm, never yarn or npm"
  rlhf edit 3fa9 --type risk --severity high --tag tooling
  rlhf edit 3fa9 --cue-request 'add a package' --cue-path package.json`,
		Args:              wantArgs(1, -1, "a lesson's id, then its new text or a flag"),
		ValidArgsFunction: a.completeID(true),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			edit := lesson.Edit{Type: ifSet(given.Type), Scene: ifSet(given.Scene), Severity: ifSet(given.Severity)}
			if len(args) > 1 {
				edit.Text = new(strings.Join(args[1:], " "))
			}
			if cmd.Flags().Changed("tag") {
				edit.Tags = &given.Tags
			}
			if cmd.Flags().Changed("within") {
				edit.Within = &given.Within
			}
			if cmd.Flags().Changed("standing") {
				edit.Standing = &given.Standing
			}
			id := a.liveID(mem, args[0])
			if cues.given() {
				_, l, err := mem.Find(id)
				if err != nil {
					return err
				}
				if edit.Cues, err = cues.applyTo(l); err != nil {
					return err
				}
			}
			if edit == (lesson.Edit{}) {
				return misuse(cmd, "nothing to change; give the new text, or a flag")
			}
			entry, err := mem.Edit(cmd.Context(), id, edit)
			if err != nil {
				return err
			}
			if entry.Status == lesson.Merged && !a.json {
				a.say("%s says the same as %s, and is merged into it", entry.ID, entry.Successor)
				return nil
			}
			return a.printGuarded("edited", entry)
		}),
	}
	addChoiceFlag(cmd, &given.Type, "type", "the new `TYPE`", lesson.Types)
	addChoiceFlag(cmd, &given.Severity, "severity", "the new `SEVERITY`", lesson.Severities)
	a.addSceneFlag(cmd, &given.Scene, "the new `SCENE`")
	cmd.Flags().StringSliceVar(&given.Tags, "tag", nil, "replace the tags with `TAG` (repeatable; --tag= removes all)")
	cmd.Flags().StringArrayVar(&given.Within, "within", nil, "replace the folders with `FOLDER`; !FOLDER leaves one out (repeatable; --within= removes all)")
	cmd.Flags().BoolVar(&given.Standing, "standing", false, "make it a rule that does not fade; --standing=false undoes that")
	cues.addTo(cmd)
	return cmd
}
