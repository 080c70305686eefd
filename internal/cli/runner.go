package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/hook/session"
	"rlhf/internal/host/hosts"
	"rlhf/internal/jsonl"
	"rlhf/internal/learn/notice"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
)

// runner is what every command shares: the streams and the global flags.
type runner struct {
	Streams
	dir string
	// storeDir replaces the project's memory folder.
	storeDir string
	json     bool
	// answers reads what the user replies to questions.
	answers *bufio.Reader
}

func (a *runner) options() app.Options {
	return app.Options{Dir: a.projectDir(), StoreDir: a.storeDir, Progress: newProgress(a.Err).report, Notify: func(line string) { a.say("rlhf: %s", line) }}
}

func (a *runner) project() (project.Project, error) { return project.Find(a.projectDir()) }

// projectDir keeps a command that an agent runs in a submodule or a nested
// repository with the project of its session.
func (a *runner) projectDir() string {
	agent := hosts.Calling()
	if a.dir != "" || agent == nil {
		return cmp.Or(a.dir, ".")
	}
	setup := agent.Setup()
	return project.ForSession(".", os.Getenv(setup.ProjectEnv), func(root string) bool {
		return slices.ContainsFunc(setup.SessionVariables, func(name string) bool { return session.SeenIn(root, os.Getenv(name)) })
	})
}

// withMemory makes a RunE that gets a current memory, and leaves its views
// current too.
func (a *runner) withMemory(run func(cmd *cobra.Command, args []string, mem *app.App) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		return a.use(cmd.Context(), func(mem *app.App) error { return run(cmd, args, mem) })
	}
}

func (a *runner) use(ctx context.Context, work func(*app.App) error) error {
	return app.Use(ctx, a.options(), func(mem *app.App) error {
		if mem.OffersEarlier() {
			a.say("rlhf: %s", app.EarlierNotice)
		}
		err := work(mem)
		for _, line := range notice.Guards(mem.TakeGuardChanges()) {
			a.say("%s", line)
		}
		return err
	}, func(err error) { a.say("rlhf: %v", err) })
}

// say writes one line for the person, on stderr.
func (a *runner) say(format string, args ...any) { fmt.Fprintf(a.Err, format+"\n", args...) }

// printJSON writes a value on one line.
func (a *runner) printJSON(value any) error {
	line, err := jsonl.Encode(value)
	if err == nil {
		_, err = a.Out.Write(line)
	}
	return err
}

// source tells whose words a command carries, by the variables that agents set
// in their shells.
func source() lesson.Source {
	if hosts.Calling() != nil {
		return lesson.FromAgent
	}
	return lesson.FromUser
}
