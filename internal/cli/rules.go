package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/learn/rules"
	"rlhf/internal/words"
)

func newRulesCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "rules",
		Annotations: agentReads(),
		Short:       "Enforce the rules in CLAUDE.md, AGENTS.md and the like",
		Long: `List the rules in the files that your agents read, each with its file and line,
and whether it is enforced, waiting for you, or cannot be checked. A guard that
waits is tried on the project's past tool calls.

Plain wordings need no model; "rlhf reflect" writes guards for the rest.`,
		Example: "  rlhf rules\n  rlhf rules enable --all\n  rlhf rules disable CLAUDE.md:12",
		Args:    noArgs(),
		RunE:    a.withMemory(a.listRules),
	}
	cmd.AddCommand(newDecideRulesCmd(a, true), newDecideRulesCmd(a, false))
	return cmd
}

func (a *runner) listRules(cmd *cobra.Command, _ []string, mem *app.App) error {
	all, err := mem.Rules.List(cmd.Context())
	if err != nil {
		return err
	}
	rules.Try(all, mem.Project)
	return a.print(all, func(w io.Writer) {
		if len(all) == 0 {
			a.say("found no rules in CLAUDE.md, AGENTS.md, GEMINI.md, or Cursor's or Copilot's files")
			return
		}
		printRules(w, all)
		waiting, uncheckable := len(inState(all, rules.Waiting)), len(inState(all, rules.Uncheckable))
		fmt.Fprintf(w, "\n%s: %d enforced, %d waiting, %d that cannot be checked.\n", words.Counted(len(all), "rule"), len(inState(all, rules.Enforced)), waiting, uncheckable)
		if changed := slices.DeleteFunc(slices.Clone(all), func(r rules.Rule) bool { return r.Kept == nil }); len(changed) > 0 {
			fmt.Fprintf(w, "%s changed, and the guards that you accepted before still act.\n", words.Counted(len(changed), "rule"))
		}
		if waiting > 0 {
			fmt.Fprintln(w, "`rlhf rules enable --all` turns on those that wait.")
		}
		if uncheckable > 0 {
			fmt.Fprintln(w, "`rlhf reflect` has your model write guards for rules that it has not seen yet.")
		}
	})
}

func inState(all []rules.Rule, state rules.State) []rules.Rule {
	return slices.DeleteFunc(slices.Clone(all), func(r rules.Rule) bool { return r.State != state })
}

func printRules(w io.Writer, all []rules.Rule) {
	for _, r := range all {
		fmt.Fprintf(w, "%s  %-11s  %s  %s\n", r.ID, r.State, words.OneLine(r.Place()), words.Clip(r.Text, 160))
		detail := func(format string, args ...any) {
			fmt.Fprintf(w, "%12s%s\n", "", words.OneLine(fmt.Sprintf(format, args...)))
		}
		if r.Guard != nil {
			detail("%s", guard.Describe(*r.Guard))
		}
		if r.Kept != nil {
			detail("until you accept it, this stays: %s", withGuard(*r.Kept))
		}
		if r.Trial != nil {
			detail("would have stopped %d of your last %s", r.Trial.Stopped, words.Counted(r.Trial.Calls, "call"))
			for _, call := range r.Trial.Examples {
				detail("- %s", call)
			}
		}
	}
}

func newDecideRulesCmd(a *runner, accept bool) *cobra.Command {
	var every bool
	cmd := &cobra.Command{Use: "disable [ID|FILE:LINE]...", Short: "Keep rules from being enforced", Example: "  rlhf rules disable 3fa9"}
	which, none, state := "every rule that is enforced or waits", "nothing is enforced or waits", rules.Enforced
	if accept {
		cmd.Use, cmd.Short, cmd.Example = "enable [ID|FILE:LINE]...", "Accept rules, and turn their guards on", "  rlhf rules enable --all\n  rlhf rules enable CLAUDE.md:12"
		which, none, state = "every rule that waits", "nothing waits", rules.Waiting
	}
	cmd.Flags().BoolVar(&every, "all", false, which)
	cmd.RunE = a.withMemory(func(cmd *cobra.Command, names []string, mem *app.App) error {
		if every == (len(names) > 0) {
			return errors.New("name some rules, or give --all; `rlhf rules` lists them")
		}
		all, err := mem.Rules.List(cmd.Context())
		if err != nil {
			return err
		}
		picked, err := rules.Pick(all, names)
		if err != nil {
			return err
		}
		if every {
			picked = slices.DeleteFunc(all, func(r rules.Rule) bool { return r.State != state && r.State != rules.Waiting })
		}
		if accept {
			rules.Try(picked, mem.Project)
		}
		if err := mem.Rules.Decide(cmd.Context(), accept, picked); err != nil {
			return err
		}
		return a.print(picked, func(w io.Writer) {
			if printRules(w, picked); len(picked) == 0 {
				a.say("%s; `rlhf rules` lists the rules", none)
			}
		})
	})
	return cmd
}

// offerRules ends init, which has succeeded whatever becomes of this.
func (a *runner) offerRules(ctx context.Context) {
	err := a.use(ctx, func(mem *app.App) error {
		all, err := mem.Rules.List(ctx)
		waiting := inState(all, rules.Waiting)
		if err != nil || len(waiting) == 0 {
			return err
		}
		subject := "Your " + words.OneLine(all[0].File) + " has"
		if all[0].File != all[len(all)-1].File {
			subject = "Your rules files have"
		}
		offer := fmt.Sprintf("%s %s. I can enforce %d", subject, words.Counted(len(all), "rule"), len(waiting))
		if len(inState(all, rules.Enforced)) > 0 {
			offer += " more"
		}
		if !a.canAsk() {
			a.say("%s. See them with `rlhf rules`%s, and turn them on with `rlhf rules enable --all`.", offer, a.where())
			return nil
		}
		rules.Try(waiting, mem.Project)
		a.say("")
		printRules(a.Err, waiting)
		if yes, _ := a.ask(offer+". Turn them on?", true); !yes {
			return nil
		}
		return mem.Rules.Decide(ctx, true, waiting)
	})
	if err != nil {
		a.say("rlhf: %v\nthe set-up is complete; run `rlhf rules`%s to try again", err, a.where())
	}
}
