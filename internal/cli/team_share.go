package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/memory"
	"rlhf/internal/share/database"
	"rlhf/internal/share/team"
)

type sharedFile struct {
	ID   string `json:"id"`
	Path string `json:"path"`
	// Lesson is all that is shared.
	Lesson *team.Shared `json:"lesson,omitempty"`
}

type optedLesson struct {
	ID     string       `json:"id"`
	To     audience     `json:"to"`
	Lesson *team.Shared `json:"lesson,omitempty"`
}

// audience is the value of --to.
type audience string

const throughGit = "git"

var audiences = []string{throughGit, string(database.ToRepo), string(database.ToOrg)}

func (to *audience) String() string { return string(*to) }

func (to *audience) Type() string { return "git|repo|org" }

func (to *audience) Set(value string) error {
	*to = audience(value)
	return memory.CheckChoice("audience", &value, audiences)
}

func (to *audience) addFlag(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var(to, "to", "a file in git, or the database, for this repository or the whole organisation")
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions(audiences, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

func newShareCmd(a *runner) *cobra.Command {
	to := audience(throughGit)
	return to.addFlag(a.forEachID(&cobra.Command{
		Use:   "share ID...",
		Short: "Share a lesson and its guard",
		Long: "Write a lesson and its guard to a file in " + team.Folder + `, for you to commit.
Run it again after an edit. Its cues and examples go along, and are shown; your
quoted words and the feedback behind it are never shared.

With --to repo or --to org, "rlhf sync" pushes the lesson and its later edits to
your database instead.`,
		Example: "  rlhf team share 3fa9\n  rlhf team share 3fa9 --to org",
	}, perLesson{check: inUse, do: func(ctx context.Context, mem *app.App, id string) error {
		if to != throughGit {
			shared, err := databaseOf(mem).ShareTo(ctx, id, database.Audience(to))
			if err != nil {
				return err
			}
			return a.print(optedLesson{shared.ID, to, &shared}, func(io.Writer) {
				a.say("`rlhf sync` will share %s with the %s", shared.ID, to)
				a.sayShared(shared)
				listParticulars(a.Err, failedExamples(mem, shared.Guard))
			})
		}
		shared, path, err := mem.Sharer.Share(ctx, id)
		if err != nil {
			return err
		}
		return a.print(sharedFile{shared.ID, path, &shared}, func(io.Writer) {
			a.say("wrote %s; commit it to share the lesson", path)
			a.sayShared(shared)
			listParticulars(a.Err, failedExamples(mem, shared.Guard))
		})
	}}))
}

// sayShared lists what leaves the machine besides a lesson's wording and checks.
func (a *runner) sayShared(shared team.Shared) {
	l := shared.Lesson()
	if all := append(l.Reach(), l.Guard.Particulars()...); len(all) > 0 {
		a.say("shared along with %s:", shared.ID)
		listParticulars(a.Err, all)
	}
}

func newUnshareCmd(a *runner) *cobra.Command {
	to := audience(throughGit)
	return to.addFlag(a.forEachID(&cobra.Command{
		Use:     "unshare ID...",
		Short:   "Stop sharing a lesson",
		Example: "  rlhf team unshare 3fa9",
	}, perLesson{asGiven: wasMerged, do: func(ctx context.Context, mem *app.App, id string) error {
		if to != throughGit {
			if err := databaseOf(mem).UnshareFrom(ctx, id, database.Audience(to)); err != nil {
				return err
			}
			return a.report(optedLesson{ID: id, To: to}, "`rlhf sync` will retract %s from the %s", id, to)
		}
		path, err := mem.Sharer.Unshare(ctx, id)
		if err != nil {
			return err
		}
		return a.report(sharedFile{ID: id, Path: path}, "removed %s; commit that to retract the lesson", path)
	}}))
}
