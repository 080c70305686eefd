package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/embed/model"
	"rlhf/internal/memory"
	"rlhf/internal/store/record"
)

// legacyCLI is the old scripts' spellings. They have a root command of their
// own, which keeps them out of the main help.
type legacyCLI struct {
	*runner
	ingest, recall, maintain, seed, stats bool
	index, status, metrics, addFeedback   bool

	scene, query, model           string
	results                       int
	feedback, context             string
	feedbackType, feedbackContext string
	tags                          []string
}

// noValue is what --context holds when it is an action and not a text.
const noValue = " "

// rootFor returns the command that understands args.
func rootFor(a *runner, args []string) *cobra.Command {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "-C" || arg == "--directory":
			i++
		case arg == "--json" || strings.HasPrefix(arg, "-C") || strings.HasPrefix(arg, "--directory="):
		default:
			if old := newLegacyRoot(a); isLegacySpelling(old, arg) {
				return old
			}
			return newRoot(a)
		}
	}
	return newRoot(a)
}

func isLegacySpelling(old *cobra.Command, arg string) bool {
	if flag, ok := strings.CutPrefix(arg, "--"); ok {
		name, _, _ := strings.Cut(flag, "=")
		return old.Flags().Lookup(name) != nil
	}
	_, isSignal := record.ParseSignal(arg)
	return isSignal && arg != "up" && arg != "down" || arg == "process" || arg == "consolidate" || arg == "-n"
}

func newLegacyRoot(a *runner) *cobra.Command {
	l := &legacyCLI{runner: a}
	cmd := &cobra.Command{
		Use:         "rlhf",
		Annotations: agentWrites("--model", "--seed"),
		Short:       "The commands of the legacy skills; `rlhf --help` lists the current ones",
		Example:     "  rlhf --recall --scene testing\n  rlhf --query 'spread calculation' -n 3\n  rlhf process",
		Args:        cobra.ArbitraryArgs,
		RunE:        l.run,
	}
	a.attach(cmd)
	flags := cmd.Flags()
	flags.StringVar(&a.storeDir, "memory-dir", "", "use `DIR` as the memory folder")
	flags.BoolVar(&l.ingest, "ingest", false, "record the feedback on stdin, or learn from the log")
	flags.BoolVar(&l.recall, "recall", false, "print the most salient lessons")
	flags.StringVar(&l.scene, "scene", "", "recall only this scene")
	flags.BoolVar(&l.maintain, "maintain", false, "archive faded lessons and merge duplicates")
	flags.BoolVar(&l.seed, "seed", false, "import lessons-learned.md")
	flags.BoolVar(&l.stats, "stats", false, "count the lessons")
	flags.BoolVar(&l.index, "index", false, "rebuild the index")
	flags.StringVar(&l.model, "model", model.Fast, "with --index, switch to the fast or the better model")
	flags.StringVar(&l.query, "query", "", "search lessons and feedback for `TEXT`")
	flags.IntVarP(&l.results, "results", "n", 5, "how many results --query prints")
	flags.StringVar(&l.context, "context", "", "print what a new session is told; with --feedback, its text")
	flags.Lookup("context").NoOptDefVal = noValue
	flags.BoolVar(&l.status, "status", false, "describe the index")
	flags.BoolVar(&l.metrics, "metrics", false, "summarise the last week's searches")
	flags.BoolVar(&l.addFeedback, "add-feedback", false, "record feedback on the text on stdin")
	flags.StringVar(&l.feedbackType, "feedback-type", "", "positive or negative, for --add-feedback")
	flags.StringVar(&l.feedbackContext, "feedback-context", "", "the user's words, for --add-feedback")
	flags.StringVar(&l.feedback, "feedback", "", "record feedback: up or down")
	flags.StringSliceVar(&l.tags, "tags", nil, "tags for --feedback")
	return cmd
}

// legacyAction is one of the old commands, given a current memory.
type legacyAction = func(cmd *cobra.Command, args []string, mem *app.App) error

// run does one action, as the old scripts did when they were given several.
func (l *legacyCLI) run(cmd *cobra.Command, args []string) error {
	if err := memory.CheckChoice("model", &l.model, []string{model.Fast, model.Better}); err != nil {
		return err
	}
	if l.results < 1 {
		return errors.New("--results must be 1 or more")
	}
	given := cmd.Flags().Changed
	switch {
	case given("feedback"):
		return l.withMemory(l.capture)(cmd, append([]string{l.feedback, l.context}, args...))
	case len(args) == 0:
	case args[0] == "process" || args[0] == "consolidate":
		return l.process(cmd, args)
	case l.flagAction(given) == nil && !l.ingest && !l.seed:
		return l.withMemory(l.capture)(cmd, args)
	default:
		return fmt.Errorf("unexpected argument %q; put quotes around text of several words", args[0])
	}
	if l.ingest {
		return l.ingestCells(cmd)
	}
	if l.index && given("model") {
		l.switchModel(cmd)
	}
	if action := l.flagAction(given); action != nil {
		return l.withMemory(action)(cmd, args)
	}
	if l.seed {
		return l.seedCells(cmd)
	}
	return cmd.Help()
}

// switchModel lets a script go on without the model, as the index works with any or none.
func (l *legacyCLI) switchModel(cmd *cobra.Command) {
	if model.Overridden() {
		l.say("rlhf: --model has no effect while RLHF_MODEL is set")
	} else if _, err := l.pullModel(cmd.Context(), l.model); err != nil {
		l.say("rlhf: the model was not changed: %v", err)
	}
}

func (l *legacyCLI) flagAction(given func(flag string) bool) legacyAction {
	switch {
	case l.recall:
		return l.recallCells
	case l.maintain:
		return l.maintainCells
	case l.stats:
		return l.cellStats
	case l.addFeedback:
		return l.addFromStdin
	case l.index:
		return l.reindex
	case given("query"):
		return l.search
	case given("context"):
		return l.sessionContext
	case l.status:
		return l.indexStatus
	case l.metrics:
		return l.queryMetrics
	}
	return nil
}

// print writes the value with --json, and the text without.
func (l *legacyCLI) print(value any, format string, args ...any) error {
	if l.json {
		return l.printJSON(value)
	}
	_, err := fmt.Fprintf(l.Out, format, args...)
	return err
}

// peekThenUse looks at the memory before catching up has changed it, and then
// hands what it saw to work, with the memory current.
func peekThenUse[T any](ctx context.Context, l *legacyCLI, look func(*app.App) (T, error), work func(T, *app.App) error) error {
	mem, err := app.Open(l.options())
	if err != nil {
		return err
	}
	seen, err := look(mem)
	if err := errors.Join(err, mem.Close()); err != nil {
		return err
	}
	return l.use(ctx, func(mem *app.App) error { return work(seen, mem) })
}
