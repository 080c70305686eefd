package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/why"
)

type whyFlags struct {
	why.Question
	trial            trialFlags
	command, failure string
	unhelpful, undo  bool
}

func newWhyCmd(a *runner) *cobra.Command {
	flags := whyFlags{Question: why.Question{Count: 1}}
	cmd := &cobra.Command{
		Use:         "why [ID | WORDS...]",
		Annotations: agentReads("--unhelpful", "--undo"),
		Short:       "Explain what was learned, recalled or stopped, and what nearly was",
		Long: `With no argument, explain the last prompt and the last tool call at which
something happened or nearly did. With an id, explain that lesson. With words,
or a command or a file, say what they would do; nothing is run or changed.

--unhelpful keeps a lesson away from the request or cue that last brought it,
or from the one that you give. Its guard still acts, and a search still finds it.`,
		Example: `  rlhf why
  rlhf why 3fa9
  rlhf why add httpx to the backend
  rlhf why --command 'git push -f'
  rlhf why --unhelpful 3fa9`,
		ValidArgsFunction: a.completeIDs(false),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			flags.ByAgent = source() == lesson.FromAgent
			trial, err := a.trialOf(cmd, flags, mem)
			if err != nil {
				return err
			}
			if problem := flags.clash(cmd, args, trial != nil); problem != "" {
				return misuse(cmd, problem)
			}
			if flags.unhelpful || flags.undo {
				return a.markRecall(cmd, mem, flags, args, trial)
			}
			explained, err := answerWhy(cmd, mem, flags, strings.TrimSpace(strings.Join(args, " ")), trial)
			if err != nil {
				return err
			}
			return a.print(explained, func(w io.Writer) { a.printExplained(w, explained) })
		}),
	}
	set := cmd.Flags()
	set.BoolVar(&flags.Prompts, "prompt", false, "look at prompts only")
	set.BoolVar(&flags.Calls, "call", false, "look at tool calls only")
	set.StringVar(&flags.Session, "session", "", "look at one `SESSION`: the agent's id for it, or the one shown here")
	set.VarP((*positive)(&flags.Count), "limit", "n", "explain the last `N` of each")
	set.StringVar(&flags.command, "command", "", "try a call that runs `COMMAND`")
	set.StringVar(&flags.failure, "error", "", "the `TEXT` with which --command fails")
	set.StringArrayVar(&flags.trial.read, "read", nil, "try a call that reads `FILE`")
	set.StringArrayVar(&flags.trial.edit, "edit", nil, "try a call that edits or creates `FILE`")
	set.StringArrayVar(&flags.trial.remove, "delete", nil, "try a call that deletes `FILE`")
	set.StringVar(&flags.trial.content, "content", "", "the `TEXT` that --edit adds")
	set.BoolVar(&flags.unhelpful, "unhelpful", false, "mark the last recall, or that of the lesson ID, as unhelpful")
	set.BoolVar(&flags.undo, "undo", false, "take back the last mark of the lesson ID")
	return cmd
}

func anyGiven(cmd *cobra.Command, names ...string) (given bool) {
	for _, name := range names {
		given = given || cmd.Flags().Changed(name)
	}
	return given
}

// clash says what does not go together.
func (f whyFlags) clash(cmd *cobra.Command, args []string, tries bool) string {
	picks, words := anyGiven(cmd, "prompt", "call", "session", "limit"), len(args)
	if f.unhelpful {
		words--
	}
	switch {
	case len(args) > 0 && strings.TrimSpace(args[len(args)-1]) == "":
		return "an argument is empty; give a lesson's id or some words"
	case f.undo && (len(args) != 1 || tries || picks):
		return "--undo takes one lesson's id, and nothing else"
	case tries && words > 0:
		return "try either words or a call; quote a command of several words"
	case picks && (tries || words > 0):
		return "--prompt, --call, --session and --limit pick among past moments, so they go with nothing to try"
	}
	return ""
}

// trialOf returns nil if the flags describe no call.
func (a *runner) trialOf(cmd *cobra.Command, f whyFlags, mem *app.App) (*why.Trial, error) {
	if !anyGiven(cmd, "command", "error", "read", "edit", "delete", "content") {
		return nil, nil
	}
	if strings.TrimSpace(f.command) == "" && (f.failure != "" || f.trial.content == "" && !anyGiven(cmd, "read", "edit", "delete")) {
		return nil, misuse(cmd, "give the command to try with --command")
	}
	call, err := f.trial.call(cmp.Or(a.dir, "."), []string{f.command})
	if err != nil {
		return nil, misuse(cmd, err.Error())
	}
	judged, err := explain(mem, call)
	return &why.Trial{Call: call, Error: f.failure, Protected: judged.Tampering}, err
}

func answerWhy(cmd *cobra.Command, mem *app.App, f whyFlags, text string, trial *why.Trial) (_ []why.Explanation, err error) {
	var x why.Explanation
	switch {
	case trial != nil:
		x, err = mem.Explainer().TryCall(*trial)
	case text != "":
		x, err = mem.Explain(cmd.Context(), text)
	default:
		return mem.Explainer().Recent(f.Question)
	}
	return []why.Explanation{x}, err
}

func (a *runner) printExplained(w io.Writer, explained []why.Explanation) {
	if len(explained) == 0 {
		a.say("no such moment is on record from the last week; `rlhf why WORDS` tries a prompt, and `rlhf doctor` checks the hooks")
	}
	for i, x := range slices.Backward(explained) {
		if i < len(explained)-1 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, strings.Join(x.Lines(), "\n"))
	}
}

func (a *runner) markRecall(cmd *cobra.Command, mem *app.App, f whyFlags, args []string, trial *why.Trial) error {
	if len(args) > 0 {
		args[0] = a.liveID(mem, args[0])
	}
	if f.undo {
		entry, err := mem.Unmark(cmd.Context(), args[0], lesson.FromUser)
		if err != nil {
			return err
		}
		return a.report(entry, "took back the last mark of %s, which has %d left: %s", entry.ID, len(entry.Marks), brief(entry.Lesson))
	}
	complaint := why.Complaint{Trial: trial, Question: f.Question}
	if len(args) > 0 {
		complaint.Lesson, complaint.Request = args[0], strings.Join(args[1:], " ")
	}
	entry, line, err := mem.Complain(cmd.Context(), complaint, source())
	if err != nil {
		return err
	}
	return a.report(entry, "%s", line)
}
