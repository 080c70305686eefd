package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

func newTeamCmd(a *runner) *cobra.Command {
	cmd := &cobra.Command{
		Use:         "team",
		Annotations: agentReads(),
		Short:       "Share lessons, and accept those of others",
		Long: `Share lessons one by one, and accept those of others. Whatever arrives with a
clone, a pull or a sync does nothing until you accept it, and needs that again
when it changes.`,
		Example: "  rlhf team share 3fa9\n  rlhf team list\n  rlhf team accept",
		Args:    noArgs(),
		RunE:    a.withMemory(a.listOffers),
	}
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List what is shared, and what waits for you", Example: "  rlhf team list", Annotations: agentReads(), Args: noArgs(), RunE: a.withMemory(a.listOffers)},
		newShareCmd(a), newUnshareCmd(a), newDecideCmd(a, true), newDecideCmd(a, false),
	)
	return cmd
}

func (a *runner) listOffers(_ *cobra.Command, _ []string, mem *app.App) error {
	offers, err := mem.Sharer.Offers()
	if err != nil {
		return err
	}
	for _, fault := range mem.Sharer.TeamFaults() {
		a.say("skipped %v", fault)
	}
	const none = "nothing is shared yet; `rlhf team share ID` shares a lesson"
	return printTable(a, offers, none, []any{"ID", "STATE", "FROM", "LESSON"}, func(e memory.Entry) []any {
		return []any{e.ID, offerState(e), e.Offer.Channel, withGuard(e.Lesson)}
	})
}

// withGuard is a shared lesson in one line.
func withGuard(l lesson.Lesson) string {
	if l.Guard == nil {
		return l.Limited(l.Text)
	}
	return l.Limited(l.Text) + " [guard: " + guard.Describe(*l.Guard) + "]"
}

func offerState(e memory.Entry) string {
	switch {
	case e.Status == lesson.Active, e.Status == lesson.Known && e.ID == "settings":
		return "accepted"
	case e.Status == lesson.Known:
		return "yours"
	case e.Status == lesson.Forgotten:
		return "rejected"
	}
	return string(e.Status)
}

func newDecideCmd(a *runner, accept bool) *cobra.Command {
	name, short := "reject", "Keep shared lessons out of use, until they change"
	if accept {
		name, short = "accept", "Put shared lessons to use, as they are now"
	}
	var all bool
	cmd := &cobra.Command{
		Use:               name + " [ID...]",
		Short:             short,
		Long:              short + ". With no id on a terminal, ask about each that waits.",
		Example:           fmt.Sprintf("  rlhf team %s 3fa9\n  rlhf team %[1]s --all", name),
		ValidArgsFunction: a.completeIDs(false),
		RunE: a.withMemory(func(cmd *cobra.Command, ids []string, mem *app.App) error {
			chosen, err := chooseOffers(mem, ids)
			switch {
			case err != nil:
				return err
			case len(chosen) == 0:
				return a.report(chosen, "nothing is waiting")
			case len(ids) == 0 && !all && isTerminal(a.In):
				return a.askAboutOffers(cmd.Context(), mem, chosen)
			case len(ids) == 0 && !all:
				return fmt.Errorf("%s waiting; read them with `rlhf team list`, then give their ids, or --all", words.Counted(len(chosen), "offer"))
			}
			if err := mem.Sharer.Decide(cmd.Context(), accept, chosen...); err != nil {
				return err
			}
			return a.print(chosen, func(w io.Writer) {
				for _, e := range chosen {
					printOffer(w, mem, e)
				}
				fmt.Fprintf(w, "%sed %d\n", name, len(chosen))
			})
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, name+" all that is waiting")
	return cmd
}

func chooseOffers(mem *app.App, ids []string) ([]memory.Entry, error) {
	if len(ids) == 0 {
		return mem.Sharer.Waiting()
	}
	chosen := make([]memory.Entry, len(ids))
	for i, id := range ids {
		var err error
		if chosen[i], err = mem.Sharer.Offered(id); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// printOffer shows all that the user would be accepting.
func printOffer(w io.Writer, mem *app.App, e memory.Entry) {
	fmt.Fprintf(w, "%s, from %s\n  %s\n", e.ID, words.OneLine(e.Offer.Channel), words.OneLine(e.Text))
	listParticulars(w, e.Reach())
	if e.Guard != nil {
		checks, _ := json.Marshal(e.Guard.Checks) // plain data always encodes
		fmt.Fprintf(w, "  guard (%s): %s\n  checks: %s\n", e.Guard.Mode, words.OneLine(guard.Describe(*e.Guard)), checks)
		if e.Guard.Instead != "" {
			fmt.Fprintf(w, "  instead: %s\n", words.OneLine(e.Guard.Instead))
		}
		listParticulars(w, e.Guard.Particulars(), failedExamples(mem, e.Guard))
	}
	if e.ID == "settings" && strings.HasSuffix(e.Offer.Channel, ".toml") {
		text, _ := os.ReadFile(filepath.Join(mem.Project.Root, e.Offer.Channel)) // it was read a moment ago
		for line := range strings.Lines(string(text)) {
			fmt.Fprintf(w, "  | %s\n", words.OneLine(line))
		}
	}
}

func (a *runner) askAboutOffers(ctx context.Context, mem *app.App, waiting []memory.Entry) error {
	for _, e := range waiting {
		printOffer(a.Err, mem, e)
		answer, more := a.prompt("[a]ccept, [r]eject, [s]kip, [q]uit? ")
		switch answer = strings.ToLower(answer); {
		case !more || strings.HasPrefix(answer, "q"):
			return nil
		case strings.HasPrefix(answer, "a"), strings.HasPrefix(answer, "r"):
			if err := mem.Sharer.Decide(ctx, answer[0] == 'a', e); err != nil {
				return err
			}
		}
	}
	return nil
}
