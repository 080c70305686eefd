package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/project"
	"rlhf/internal/share/database"
	"rlhf/internal/share/pgsync"
	"rlhf/internal/words"
)

// syncer holds the flags that sync and its subcommand share.
type syncer struct {
	*runner
	url, repo string
}

func newSyncCmd(a *runner) *cobra.Command {
	s := &syncer{runner: a}
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Push and pull shared lessons through PostgreSQL",
		Long: `Push the lessons that you share with --to repo or --to org, and pull those of
others, which do nothing until you accept them. It is safe to run again after
any failure. Keep the password in ~/.pgpass or PGPASSWORD.`,
		Example: "  rlhf sync --url 'postgres://ana@db.example.com/lessons?sslmode=verify-full'\n  rlhf sync history 3fa9",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 { // not quoted, as it may be a URL with a password
				return misuse(cmd, "sync takes no argument but `history ID`")
			}
			return nil
		},
		RunE: s.withDatabase(s.sync),
	}
	cmd.PersistentFlags().StringVar(&s.url, "url", "", "the database's `URL` (default RLHF_SYNC_URL, or url in your sync.toml)")
	cmd.PersistentFlags().StringVar(&s.repo, "repo", "", "know this repository by `NAME` from now on, not by its origin")
	cmd.AddCommand(&cobra.Command{
		Use: "history ID", Short: "Show every version of a shared lesson", Example: "  rlhf sync history 3fa9",
		Annotations: agentReads("--repo"), Args: oneID(), ValidArgsFunction: a.completeID(false), RunE: s.withDatabase(s.history),
	})
	return cmd
}

func (s *syncer) withDatabase(run func(context.Context, []string, *app.App, *pgsync.DB) error) func(*cobra.Command, []string) error {
	return s.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
		userDir, err := project.UserDir()
		if err != nil {
			return err
		}
		url, err := pgsync.URL(s.url, userDir)
		if err != nil {
			return err
		}
		db, err := pgsync.Connect(cmd.Context(), url)
		if err != nil {
			return err
		}
		defer db.Close()
		return run(cmd.Context(), args, mem, db)
	})
}

func (s *syncer) sync(ctx context.Context, _ []string, mem *app.App, db *pgsync.DB) error {
	done, err := databaseOf(mem).SyncWith(ctx, db, s.repo)
	if done.Repo != "" || done.NameFault != "" || err == nil {
		s.sayName(done)
	}
	s.sayRemarks(done)
	waiting, announceErr := mem.Sharer.Announce(ctx)
	printErr := s.report(done, "pushed %d, pulled %d", done.Pushed, done.Pulled)
	if waiting > 0 {
		s.say("%s waiting; read and accept with `rlhf team accept`", words.Counted(waiting, "offer"))
	}
	if errors.Is(err, pgsync.ErrReadOnly) {
		err = fmt.Errorf("%w, so %s stayed on this machine\nask for a role that may write, and sync again; or take it back with `rlhf team unshare ID --to repo|org`", err, words.Counted(done.Unsent, "change"))
	} else if err != nil {
		err = fmt.Errorf("%w\nnothing is lost; the next `rlhf sync` goes on from here", err)
	}
	return errors.Join(err, announceErr, printErr)
}

func (s *syncer) sayName(done database.Synced) {
	if done.NameFault != "" {
		s.say("could not look up the repository's name: %s", done.NameFault)
	}
	if done.Repo == "" {
		s.say("this repository has no name, so only org lessons are synced; name it with `rlhf sync --repo NAME`")
		return
	}
	s.say("syncing as %s; clones share only under one name, which `rlhf sync --repo NAME` sets", words.OneLine(done.Repo))
	for _, other := range done.OtherNames {
		s.say("other clones know this repository as %s; to share with them, give that name to --repo", words.OneLine(other))
	}
}

func (s *syncer) sayRemarks(done database.Synced) {
	if done.StartedOver {
		s.say("the database was restored or replaced, or the repository renamed; sending and fetching everything again")
	}
	for _, shared := range done.Sent {
		s.sayShared(shared)
	}
	for _, id := range done.Lost {
		s.say("somebody else changed %s first, and their version stands; yours is kept in `rlhf sync history %[1]s`", id)
	}
	for _, fault := range done.Skipped {
		s.say("skipped %s", words.OneLine(fault))
	}
}

func (s *syncer) history(ctx context.Context, args []string, mem *app.App, db *pgsync.DB) error {
	versions, err := databaseOf(mem).SyncHistory(ctx, db, s.repo, args[0])
	if err != nil {
		return err
	}
	return s.print(versions, func(w io.Writer) {
		row(w, "ID", "WHEN", "BY", "FOR", "LESSON")
		for _, v := range versions {
			row(w, v.ID, v.At.Local().Format(time.DateTime), v.Author, v.Scope, describeVersion(v))
		}
	})
}

func describeVersion(v pgsync.Version) string {
	text := "[retracted]"
	switch {
	case v.Fault != "":
		text = "[not valid: " + v.Fault + "]"
	case v.Lesson != nil:
		text = withGuard(v.Lesson.Lesson())
	}
	if v.Lost {
		text += " [lost to a concurrent change]"
	}
	return text
}

func databaseOf(mem *app.App) database.Syncer { return database.New(mem.Memory, mem.Sharer) }
