package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/spec"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func newGuardAddCmd(a *runner) *cobra.Command {
	var request memory.GuardRequest
	var parts spec.Parts
	cmd := &cobra.Command{
		Use:   "add [TEXT]",
		Short: "Add a guard, from a rule in words or from flags",
		Long: `Add a guard. Alone, TEXT is compiled as a correction would be. With flags that
say what to check, TEXT is the reason that the agent is given.

From an agent's shell the guard is only proposed.`,
		Example: `  rlhf guard add "Use pnpm, not npm"
  rlhf guard add --command "git push --force" --instead "use --force-with-lease"
  rlhf guard add --path "gen/" --except "gen/README.md" "gen/ is generated"
  rlhf guard add --content "debugger;" --path "*.ts"
  rlhf guard add --needs test --before "git commit" --mode remind
  rlhf guard add --needs "make check" --stop --lesson 3fa9`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) (err error) {
			request.Text, request.Source = strings.TrimSpace(strings.Join(args, " ")), source()
			if request.Guard, err = parts.Guard(); err != nil {
				return misuse(cmd, err.Error())
			}
			if request.Guard == nil && request.Text == "" && request.Lesson == "" {
				return misuse(cmd, "add needs a rule in words, or flags that say what to check")
			}
			entry, err := mem.AddGuard(cmd.Context(), request)
			if err != nil {
				return err
			}
			return a.printGuarded("added a guard to", entry)
		}),
	}
	addPartFlags(cmd, &parts)
	addModeFlag(cmd, &request.Mode)
	cmd.Flags().StringVar(&request.Lesson, "lesson", "", "guard the lesson with this `ID`, in place of a new one")
	return cmd
}

func addPartFlags(cmd *cobra.Command, parts *spec.Parts) {
	flags := cmd.Flags()
	flags.StringArrayVar(&parts.Commands, "command", nil, "forbid this `COMMAND` (repeatable)")
	flags.StringArrayVar(&parts.Paths, "path", nil, "protect the files that match a .gitignore `PATTERN` (repeatable)")
	flags.StringArrayVar(&parts.Except, "except", nil, "leave out the files that match `PATTERN` (repeatable)")
	flags.Func("access", "what not to do to them, a `LIST` of read, create, edit, delete (default: all but read)", func(list string) error {
		for access := range strings.SplitSeq(list, ",") {
			parts.Access = append(parts.Access, lesson.Access(strings.TrimSpace(access)))
		}
		return nil
	})
	flags.StringVar(&parts.Content, "content", "", "forbid adding `TEXT` to those files, or to any source file")
	flags.StringVar(&parts.Needs, "needs", "", "require `WHAT` since the last edit: "+strings.Join(programs.Tasks, ", ")+", or a command")
	flags.StringVar(&parts.Before, "before", "", "hold back this `COMMAND` until --needs is met")
	flags.BoolVar(&parts.Stop, "stop", false, "send the agent back once if it finishes before --needs is met")
	flags.StringVar(&parts.Instead, "instead", "", "tell the agent `WHAT` to do instead")
}
