package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// perLesson is a command that does the same to each lesson that it is given.
type perLesson struct {
	do func(ctx context.Context, mem *app.App, id string) error
	// check refuses one of several ids before do has changed any. By default
	// the lesson only has to exist.
	check func(mem *app.App, e memory.Entry) error
	// all picks the lessons of --all, which allAre describes.
	all    func(mem *app.App) ([]memory.Entry, error)
	allAre string
	// retired completes the lessons that are out of use; feedback lets an id be a record's.
	retired, feedback bool
	// asGiven says whether to act on the very lesson named, though it lives on in another.
	asGiven func(memory.Entry) bool
}

// forEachID gives a command its arguments, their completion, and its run.
func (a *runner) forEachID(cmd *cobra.Command, each perLesson) *cobra.Command {
	var all bool
	if each.all != nil {
		cmd.Flags().BoolVar(&all, "all", false, "in place of ids, "+each.allAre)
	}
	cmd.ValidArgsFunction = a.completeIDs(!each.retired)
	cmd.Args = func(cmd *cobra.Command, ids []string) error {
		if all {
			return noArgs()(cmd, ids)
		}
		return wantArgs(1, -1, "a lesson's id, as `rlhf list --all` shows it")(cmd, ids)
	}
	cmd.RunE = a.withMemory(func(cmd *cobra.Command, ids []string, mem *app.App) error {
		if all {
			entries, err := each.all(mem)
			if err != nil {
				return err
			}
			ids = mapped(entries, func(e memory.Entry) string { return e.ID })
			if len(ids) == 0 {
				a.say("nothing to do: --all means %s", each.allAre)
			}
		}
		return each.run(cmd.Context(), mem, mapped(ids, func(id string) string {
			if _, l, err := mem.Find(id); err != nil || each.asGiven != nil && each.asGiven(memory.Entry{Lesson: l}) {
				return id
			}
			return a.liveID(mem, id)
		}))
	})
	return cmd
}

// liveID swaps the id of a lesson that was approved or merged into another for that one's, and says so.
func (a *runner) liveID(mem *app.App, id string) string {
	live, moved := mem.LivesOn(id)
	if !moved {
		return id
	}
	a.say("%s lives on as %s, so this goes for that lesson", id, live.ID)
	return live.ID
}

func (a *runner) liveIDs(mem *app.App, ids []string) []string {
	return mapped(ids, func(id string) string { return a.liveID(mem, id) })
}

func always(memory.Entry) bool { return true }

// wasMerged picks the lessons that have words and a history apart from their successor's.
func wasMerged(e memory.Entry) bool { return e.Status == lesson.Merged }

func (each perLesson) run(ctx context.Context, mem *app.App, given []string) error {
	if len(given) == 1 {
		return each.do(ctx, mem, given[0])
	}
	var ids []string
	seen := map[string]bool{}
	for _, id := range given {
		detail, err := mem.Reporter.Show(id)
		if _, found, _ := mem.Own.Feedback(id); found && each.feedback {
			detail.ID, err = id, nil
		} else if err == nil && each.check != nil {
			err = each.check(mem, detail.Entry)
		}
		if err != nil {
			return fmt.Errorf("%w\nnothing was changed", err)
		}
		if !seen[detail.ID] {
			ids, seen[detail.ID] = append(ids, detail.ID), true
		}
	}
	for i, id := range ids {
		if err := each.do(ctx, mem, id); err != nil {
			return fmt.Errorf("%w\nstopped at %s, after %d of %d", err, id, i, len(ids))
		}
	}
	return nil
}

func inUse(_ *app.App, e memory.Entry) error {
	if e.Status != lesson.Active {
		return fmt.Errorf("lesson %s is %s, and not in use", e.ID, e.Status)
	}
	return nil
}

// lessonsThat picks, for --all, among the lessons of every status.
func lessonsThat(fit func(memory.Entry) bool) func(*app.App) ([]memory.Entry, error) {
	return func(mem *app.App) ([]memory.Entry, error) {
		entries, err := mem.List(memory.Filter{All: true})
		return slices.DeleteFunc(entries, func(e memory.Entry) bool { return !fit(e) }), err
	}
}
