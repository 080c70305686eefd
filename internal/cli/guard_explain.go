package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/app"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// trialFlags describe a call by a file tool.
type trialFlags struct {
	edit, read, remove []string
	content            string
}

func newGuardTestCmd(a *runner) *cobra.Command {
	var flags trialFlags
	cmd := &cobra.Command{
		Use:         "test [COMMAND...]",
		Annotations: agentReads(),
		Short:       "Explain what the guards would do to a call, without running it",
		Long: `Explain how a command or a file access is understood, and what each guard would
do, as in a session in which nothing has run yet. Nothing is run or changed.

Flags go before the command. Quote a command that has pipes or redirections.`,
		Example: `  rlhf guard test git push -f
  rlhf guard test 'cd web && yarn add zod'
  rlhf guard test --edit src/app.ts --content "debugger;"`,
		RunE: a.withMemory(func(cmd *cobra.Command, _ []string, mem *app.App) error {
			call, err := flags.call(cmp.Or(a.dir, "."), cmd.Flags().Args())
			if err != nil {
				return misuse(cmd, err.Error())
			}
			result, err := explain(mem, call)
			if err != nil {
				return err
			}
			return a.print(result, result.print)
		}),
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringArrayVar(&flags.edit, "edit", nil, "a call that edits or creates `FILE`")
	cmd.Flags().StringArrayVar(&flags.read, "read", nil, "a call that reads `FILE`")
	cmd.Flags().StringArrayVar(&flags.remove, "delete", nil, "a call that deletes `FILE`")
	cmd.Flags().StringVar(&flags.content, "content", "", "the `TEXT` that --edit adds")
	cmd.PreRunE = parseFlagsAfterScript
	return cmd
}

// parseFlagsAfterScript takes the flags that follow a quoted script, whose own
// are inside its quotes.
func parseFlagsAfterScript(cmd *cobra.Command, args []string) error {
	if len(args) > 1 && strings.ContainsAny(args[0], " \t\n") && strings.HasPrefix(args[1], "-") {
		return cmd.Flags().Parse(slices.Concat(args[1:], args[:1]))
	}
	return nil
}

func (f trialFlags) call(dir string, args []string) (call tool.Call, err error) {
	if f.content != "" && len(f.edit) == 0 {
		return call, errors.New("--content goes with --edit FILE")
	}
	for _, path := range f.edit {
		call.Files = append(call.Files, tool.File{Path: path, Access: lesson.Modify, Added: f.content})
	}
	for _, path := range f.read {
		call.Files = append(call.Files, tool.File{Path: path, Access: lesson.Read})
	}
	for _, path := range f.remove {
		call.Files = append(call.Files, tool.File{Path: path, Access: lesson.Delete})
	}
	if call.Command = script(args); strings.TrimSpace(call.Command) == "" && len(call.Files) == 0 {
		return call, errors.New("test needs a command, or one of --edit, --read and --delete")
	}
	call.Dir, err = filepath.Abs(dir)
	return call, err
}

// script takes one argument as a script. Several are a command's words, from
// which the user's shell has taken the quotes.
func script(args []string) string {
	if len(args) == 1 {
		return args[0]
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		if quoted[i] = arg; arg == "" || strings.ContainsAny(arg, " \t\n'\"\\`$;&|<>()#") {
			quoted[i], _ = syntax.Quote(arg, syntax.LangBash) // fails only for NUL, which no argument holds
		}
	}
	return strings.Join(quoted, " ")
}

// explanation is the answer of `guard test`.
type explanation struct {
	// Verdict is pass, or the mode of the strictest guard that acts.
	Verdict    string    `json:"verdict"`
	Understood []string  `json:"understood"`
	Unparsed   string    `json:"unparsed,omitempty"`
	Tampering  string    `json:"tampering,omitempty"`
	Guards     []tripped `json:"guards"`
}

type tripped struct {
	ID      string            `json:"id"`
	State   lesson.GuardState `json:"state"`
	Mode    lesson.GuardMode  `json:"mode"`
	Text    string            `json:"text"`
	Why     string            `json:"why"`
	Instead string            `json:"instead,omitempty"`
	Within  []string          `json:"within,omitempty"`
}

func explain(mem *app.App, call tool.Call) (explanation, error) {
	judgement, err := mem.Enforcer.Judge(call, func(lesson.Need) bool { return false }, true)
	if err != nil {
		return explanation{}, err
	}
	e := explanation{Understood: append([]string{}, judgement.Action.Describe()...), Guards: []tripped{}}
	if err := judgement.Action.Unparsed(); err != nil {
		e.Unparsed = err.Error()
	}
	// The trips come strictest first.
	for _, trip := range judgement.Trips {
		l := trip.Lesson
		e.Guards = append(e.Guards, tripped{l.ID, l.Guard.State, l.Guard.Mode, l.Text, trip.Why, l.Guard.Instead, l.Guard.Within})
		if l.Enforced() {
			e.Verdict = cmp.Or(e.Verdict, string(l.Guard.Mode))
		}
	}
	if what, tampers := mem.Enforcer.Tampering(judgement.Action, EffectOf); tampers {
		e.Tampering, e.Verdict = what, cmp.Or(e.Verdict, string(lesson.Ask))
	}
	if what, endangers := mem.Rules.Endangered(judgement.Action); endangers {
		e.Tampering, e.Verdict = cmp.Or(e.Tampering, what), cmp.Or(e.Verdict, string(lesson.Ask))
	}
	e.Verdict = cmp.Or(e.Verdict, "pass")
	return e, nil
}

func (e explanation) print(w io.Writer) {
	row(w, "verdict", e.Verdict)
	for _, step := range e.Understood {
		row(w, "the call", step)
	}
	if e.Unparsed != "" {
		row(w, "not parsed", e.Unparsed+"; what does not parse is not checked")
	}
	if e.Tampering != "" {
		row(w, "needs approval", "it changes what rlhf remembers or enforces: "+e.Tampering)
	}
	for _, g := range e.Guards {
		fmt.Fprintln(w)
		if g.State == lesson.GuardOn {
			row(w, "guard", fmt.Sprintf("%s would %s (turn it off: rlhf guard disable %[1]s)", g.ID, g.Mode))
		} else {
			row(w, "guard", fmt.Sprintf("%s is %s; after `rlhf guard enable %[1]s` it would %[3]s", g.ID, g.State, g.Mode))
		}
		row(w, "lesson", g.Text)
		row(w, "because", g.Why)
		if len(g.Within) > 0 {
			row(w, "only in", strings.Join(g.Within, ", "))
		}
		if g.Instead != "" {
			row(w, "instead", g.Instead)
		}
	}
}
