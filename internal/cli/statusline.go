package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/hook/session"
	"rlhf/internal/host"
	"rlhf/internal/project"
	"rlhf/internal/report"
	"rlhf/internal/words"
)

func newStatusLineCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "statusline",
		Annotations: agentReads(),
		Short:       "Print one line for your agent's status bar",
		Long: `Print the lessons in use, what this session has had recalled and stopped, and
what waits for review. The agent's JSON on stdin names the session and its
folder; without it, the line is about the project alone.

It changes nothing. Where there is no memory, or on any error, it prints nothing
and exits with 0. "rlhf init --status-line" sets it up.`,
		Example: `  rlhf statusline
  printf '%s' "$input" | rlhf statusline    # in a script of your own, after input=$(cat)`,
		Args: noArgs(),
		Run: func(*cobra.Command, []string) {
			// A status bar is no place for a stack trace; doctor names what is wrong.
			defer func() { _ = recover() }()
			status := a.readStatus()
			dir := a.dir
			if dir == "" {
				dir = project.ForSession(cmp.Or(status.Dir, "."), status.StartDir, func(root string) bool { return session.SeenIn(root, status.Session) })
			}
			if g, found, err := app.Glance(dir, status.Session); found && err == nil {
				_ = a.print(g, func(w io.Writer) { fmt.Fprintln(w, statusLine(g)) })
			}
		},
	}
}

// readStatus does without an input that a caller has left open and empty.
func (a *runner) readStatus() host.Status {
	const patience = 500 * time.Millisecond
	if isTerminal(a.In) {
		return host.Status{}
	}
	read := make(chan host.Status, 1)
	go func() { read <- host.ReadStatus(a.In) }()
	select {
	case status := <-read:
		return status
	case <-time.After(patience):
		return host.Status{}
	}
}

func statusLine(g report.Glance) string {
	parts := []string{"rlhf: " + words.Counted(g.Lessons, "lesson")}
	for _, figure := range []struct {
		count int
		what  string
	}{{g.Recalled, "recalled"}, {g.Stopped, "stopped"}, {g.Reviews, "to review"}} {
		if figure.count > 0 {
			parts = append(parts, fmt.Sprint(figure.count, " ", figure.what))
		}
	}
	return strings.Join(parts, " · ")
}
