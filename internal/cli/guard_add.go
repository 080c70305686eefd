package cli

import (
	"fmt"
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
  rlhf guard add --pattern ':\s*any\b' --code-only --path "*.ts"
  rlhf guard add --command "git push" --branch main
  rlhf guard add --command yarn --within '!apps/admin'
  rlhf guard add --changed schema.sql --needs-change migrations/ --needs-new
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
			if request.Lesson != "" {
				request.Lesson = a.liveID(mem, request.Lesson)
			}
			entry, err := mem.AddGuard(cmd.Context(), request)
			if err != nil {
				return err
			}
			if request.Guard == nil && request.Source != lesson.FromAgent && entry.Guard != nil && entry.Guard.State == lesson.GuardProposed {
				fmt.Fprintln(cmd.ErrOrStderr(), "the guard does not express all of those words, so it is only proposed")
			}
			for _, doubt := range parts.Doubts() {
				fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v; it was taken as one word\n", doubt)
			}
			return a.printGuarded("added a guard to", entry)
		}),
	}
	addPartFlags(cmd, &parts)
	addConditionFlags(cmd, &parts.Conditions)
	addModeFlag(cmd, &request.Mode)
	addWithinFlag(cmd, &request.Within)
	cmd.Flags().StringVar(&request.Lesson, "lesson", "", "guard the lesson with this `ID`, in place of a new one")
	return cmd
}

func addPartFlags(cmd *cobra.Command, parts *spec.Parts) {
	flags := cmd.Flags()
	flags.StringArrayVar(&parts.Commands, "command", nil, "forbid this `COMMAND`, which may hold a <placeholder> or an a/b list (repeatable)")
	flags.StringVar(&parts.Task, "task", "", "forbid a `TASK`, whichever program does it: "+strings.Join(programs.Tasks, ", "))
	flags.StringArrayVar(&parts.Paths, "path", nil, "protect the files that match a .gitignore `PATTERN` (repeatable)")
	flags.StringArrayVar(&parts.Except, "except", nil, "leave out the files that match `PATTERN` (repeatable)")
	flags.Func("access", "what not to do to them, a `LIST` of read, create, edit, delete (default: all but read)", func(list string) error {
		for access := range strings.SplitSeq(list, ",") {
			parts.Access = append(parts.Access, lesson.Access(strings.TrimSpace(access)))
		}
		return nil
	})
	flags.StringVar(&parts.Content, "content", "", "forbid adding `TEXT` to those files, or to any source file")
	flags.StringVar(&parts.Pattern, "pattern", "", "as --content, for a match of an `RE2` expression")
	flags.BoolVar(&parts.CodeOnly, "code-only", false, "let --content or --pattern pass in comments and strings")
	flags.BoolVar(&parts.IgnoreCase, "ignore-case", false, "match texts and expressions in any case")
	flags.StringVar(&parts.Message, "message", "", "forbid `TEXT` in commit messages and pull requests")
	flags.StringVar(&parts.MessagePattern, "message-pattern", "", "as --message, for a match of an `RE2` expression")
	addChoiceFlag(cmd, &parts.MessageIn, "message-in", "check only this `KIND` of message", []lesson.MessageKind{lesson.InCommit, lesson.InPullRequest})
	flags.StringVar(&parts.UnlessPattern, "unless-pattern", "", "let a pattern's match pass if it holds a match of this `RE2` expression")
	flags.StringArrayVar(&parts.Changed, "changed", nil, "a change to the files that match `PATTERN` needs --needs-change (repeatable)")
	flags.StringArrayVar(&parts.NeedsChange, "needs-change", nil, "a file that matches `PATTERN` must change in the same turn (repeatable)")
	flags.BoolVar(&parts.NeedsNew, "needs-new", false, "that file must be a new one")
	flags.StringVar(&parts.Needs, "needs", "", "require `WHAT` since the last edit: "+strings.Join(programs.Tasks, ", ")+", or a command")
	flags.StringVar(&parts.Before, "before", "", "hold back this `COMMAND` until --needs is met")
	flags.BoolVar(&parts.Stop, "stop", false, "send the agent back once if it finishes before --needs is met")
	flags.StringVar(&parts.Instead, "instead", "", "tell the agent `WHAT` to do instead")
	flags.StringVar(&parts.CheckInstead, "check-instead", "", "say `WHAT` to do instead for these checks, and not for the lesson's others")
	addChoiceFlag(cmd, &parts.CheckMode, "check-mode", "the `MODE` of these checks, and not of the lesson's others", lesson.GuardModes)
}

func addConditionFlags(cmd *cobra.Command, only *spec.Conditions) {
	flags := cmd.Flags()
	flags.StringSliceVar(&only.Branches, "branch", nil, "count a command only on, or when pushing to, this `BRANCH` (repeatable)")
	flags.StringSliceVar(&only.Leading, "leading", nil, "count a command only with this `FLAG` before its subcommand (repeatable)")
	flags.StringArrayVar(&only.Sets, "sets", nil, "count a command only if it is given this `NAME[=VALUE]` (repeatable)")
	flags.StringSliceVar(&only.PipedTo, "piped-to", nil, "count a command only if it is piped into this `PROGRAM` (repeatable)")
	flags.BoolVar(&only.Chained, "chained", false, "count a command only if another follows it")
	flags.StringArrayVar(&only.Unless, "unless", nil, "let a command pass with this `FLAG` (repeatable)")
	flags.StringArrayVar(&only.UnlessArgs, "unless-arg", nil, "let a command pass with this `OPERAND`, in which * stands for any text (repeatable)")
	flags.StringArrayVar(&only.UnlessVia, "unless-via", nil, "let a command pass through this `WRAPPER`, such as \"uv run\" (repeatable)")
}

func addWithinFlag(cmd *cobra.Command, folders *[]string) {
	cmd.Flags().StringArrayVar(folders, "within", nil, "limit it to a `FOLDER` or a glob of files; !FOLDER leaves one out (repeatable)")
}
