package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/host/hosts"
	"rlhf/internal/learn/reflection"
	"rlhf/internal/words"
)

type reflectFlags struct {
	paths                []string
	model, apply         string
	maxTokens            int
	prepare, dryRun, yes bool
	// offered marks a run that the user did not ask for, so an earlier yes does not cover it.
	offered bool
}

func newReflectCmd(a *runner) *cobra.Command {
	var flags reflectFlags
	var inBackground bool
	var typedTo string
	cmd := &cobra.Command{
		Use:         "reflect [PATH...]",
		Annotations: onlyWith(agentWrites(anArgument), "--prepare", "--apply", "--dry-run"),
		Short:       "Have your own model find the rules in your past sessions",
		Long: `Have a model read the messages that nobody has reflected on, newest first. It
proposes lessons, merges duplicates, retires noise, and adds cues and guards.
rlhf checks each proposal against what you typed. The model also writes guards for
the rules in your rules files, which wait for "rlhf rules enable".

Your words go to the agent that you typed them to, unless you choose another
model. Before the first send rlhf says what goes where, and asks. PATH names
transcripts or folders of them, as for backfill.

--prepare prints the briefs as JSON lines {"id","prompt","schema"}, and calls no
model. --apply - reads the answers as JSON lines {"id","answer":{"lessons":[...]}}.`,
		Example: `  rlhf reflect --dry-run
  rlhf reflect
  rlhf reflect --model http://localhost:8080/v1 --yes
  rlhf reflect --prepare > briefs.jsonl
  rlhf reflect --apply - < answers.jsonl`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			flags.paths = paths
			switch {
			case cmd.Flags().Changed("max-tokens") && flags.maxTokens <= 0:
				return errors.New("--max-tokens must be above 0, such as 200000")
			case inBackground:
				return a.runBackground(cmd.Context(), typedTo)
			case cmd.Flags().Changed("apply"):
				return a.runApply(cmd.Context(), flags)
			case flags.prepare:
				return a.withReflection(cmd.Context(), a.reflectOptions(flags), a.prepare)
			}
			return a.runReflect(cmd.Context(), flags)
		},
	}
	cmd.Flags().StringVar(&flags.model, "model", "", "send to `MODEL`: "+strings.Join(hosts.Models(), ", ")+", or the URL of an OpenAI-compatible server")
	cmd.Flags().IntVar(&flags.maxTokens, "max-tokens", 0, "send at most `N` tokens (default 100000)")
	cmd.Flags().BoolVar(&flags.dryRun, "dry-run", false, "say what would go to whom, and send nothing")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "send without asking")
	cmd.Flags().BoolVar(&flags.prepare, "prepare", false, "print the briefs, and call no model")
	cmd.Flags().StringVar(&flags.apply, "apply", "", "apply the answers in `FILE`, or - for stdin")
	cmd.Flags().BoolVar(&inBackground, "background", false, "be the worker that a turn's end starts")
	cmd.Flags().StringVar(&typedTo, "host", "", "the agent whose turns the worker covers")
	_, _ = cmd.Flags().MarkHidden("background"), cmd.Flags().MarkHidden("host")
	cmd.MarkFlagsMutuallyExclusive("prepare", "apply", "dry-run", "background")
	return cmd
}

// reflectOptions keeps a reflection inside a session to that agent's own turns.
func (a *runner) reflectOptions(flags reflectFlags) reflection.Options {
	options := reflection.Options{Rules: true, Paths: flags.paths, Model: flags.model, MaxTokens: flags.maxTokens, Progress: newProgress(a.Err).report}
	if agent := hosts.Calling(); agent != nil {
		if options.Notify = true; len(flags.paths) == 0 {
			options.Host = agent.Name()
		}
	}
	return options
}

func (a *runner) withReflection(ctx context.Context, options reflection.Options, work func(*reflection.Reflection) error) error {
	return a.use(ctx, func(mem *app.App) error {
		// A setting that was skipped may be the one that keeps the words on this machine.
		if sends := options.Asking != nil; sends && mem.ConfigErr != nil {
			return errors.New("nothing was sent; correct the settings first")
		}
		r, err := reflection.New(mem.Memory, mem.Capturer, mem.Config.Reflect, options)
		if err != nil {
			return err
		}
		return work(r)
	})
}

// gather finds the messages that wait, and says which it had to leave out.
func (a *runner) gather(r *reflection.Reflection) error {
	err := r.Gather()
	for _, root := range r.Read.Elsewhere {
		a.say("left out what was said in %s, another project; run `rlhf reflect` there", words.OneLine(root))
	}
	for _, failure := range r.Read.Failures {
		a.say("could not read %s", words.OneLine(failure))
	}
	return err
}

func (a *runner) runReflect(ctx context.Context, flags reflectFlags) error {
	options := a.reflectOptions(flags)
	options.Asking = func(nth, of, messages int) {
		a.say("brief %d of %d (%s): waiting for the model", nth, of, words.Counted(messages, "message"))
	}
	return a.withReflection(ctx, options, func(r *reflection.Reflection) error { return a.send(ctx, r, flags) })
}

func (a *runner) send(ctx context.Context, r *reflection.Reflection, flags reflectFlags) error {
	if err := a.gather(r); err != nil {
		return err
	}
	plan, err := r.Plan()
	if err != nil {
		return err
	}
	for _, fault := range r.Unreachable {
		a.say("some messages wait: %v", fault)
	}
	if flags.dryRun || plan.Briefs == 0 {
		return a.print(plan, func(w io.Writer) { printPlan(w, plan) })
	}
	if agreed, err := a.agree(plan, flags); err != nil || !agreed {
		return err
	}
	// The model runs in a process group of its own, which Ctrl-C would not reach.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	report, err := r.Send(ctx)
	a.recordRun(report, err)
	err = a.printReflection(report, err)
	if err != nil && report.Left > 0 {
		return fmt.Errorf("%w\nnothing of that brief was applied; the next run starts with the %s left", err, words.Counted(report.Left, "message"))
	}
	return err
}

// agree says what goes where before the first send, and takes no for the default.
func (a *runner) agree(plan reflection.Plan, flags reflectFlags) (bool, error) {
	printPlan(a.Err, plan)
	switch {
	case plan.Agreed() && !flags.offered:
		return true, nil
	case flags.yes:
	case a.canAsk():
		if yes, _ := a.ask("Send them?", false); !yes {
			a.say("nothing was sent")
			return false, nil
		}
	case flags.model == "" && os.Getenv("RLHF_REFLECT_COMMAND") != "":
		// A script that names the command for this very run has chosen it.
		return true, nil
	default:
		return false, errors.New("nothing was sent, since there is no terminal to ask on; to agree, run it again with --yes")
	}
	return true, plan.Agree()
}

func (a *runner) prepare(r *reflection.Reflection) error {
	if err := a.gather(r); err != nil {
		return err
	}
	briefs, plan, err := r.Prepare()
	if err != nil {
		return err
	}
	for _, brief := range briefs {
		if err := a.printJSON(brief); err != nil {
			return err
		}
	}
	if len(briefs) == 0 {
		a.say("%s", nothingToReflectOn)
	} else {
		held := words.Counted(plan.Messages, "message")
		if len(plan.RulesFiles) > 0 {
			held += " and " + words.Counted(len(plan.RulesFiles), "rules file")
		}
		a.say("prepared %s with %s, about %d tokens; answer with `rlhf reflect --apply -`", words.Counted(plan.Briefs, "brief"), held, plan.Tokens)
	}
	sayLeft(a.Err, plan)
	return nil
}

func (a *runner) runApply(ctx context.Context, flags reflectFlags) error {
	if len(flags.paths) > 0 {
		return errors.New("--apply takes no PATH; give the transcripts to --prepare")
	}
	var in io.Reader
	if flags.apply == "-" {
		in = a.stdin(`JSON lines {"id","answer"}`)
	} else {
		file, err := os.Open(flags.apply)
		if err != nil {
			return fmt.Errorf("%w\nname the file of answers, or - for stdin", err)
		}
		defer file.Close()
		in = file
	}
	answers, err := readAnswers(in)
	if err == nil && len(answers) == 0 {
		err = errors.New("there are no answers")
	}
	if err != nil {
		return fmt.Errorf("%w\nnothing was applied; each line must be like {\"id\":\"BRIEF\",\"answer\":{\"lessons\":[]}}", err)
	}
	return a.withReflection(ctx, a.reflectOptions(flags), func(r *reflection.Reflection) error {
		return a.printReflection(r.Apply(ctx, answers))
	})
}

// readAnswers also takes objects that run over several lines, as models write them.
func readAnswers(in io.Reader) (answers []reflection.Answer, _ error) {
	decoder := json.NewDecoder(words.Decode(in))
	for {
		var answer reflection.Answer
		if err := decoder.Decode(&answer); errors.Is(err, io.EOF) {
			return answers, nil
		} else if err != nil {
			return nil, fmt.Errorf("answer %d is not a JSON object with an id: %w", len(answers)+1, err)
		}
		answers = append(answers, answer)
	}
}
