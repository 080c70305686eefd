package hosttest

import (
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/host"
)

// after parses the event that follows a call, once the transcript has its lines.
func (c trial) after(fields Object, lines []Object) host.Event {
	c.Helper()
	c.record(nil, lines...)
	return c.parse(host.PostTool, fields)
}

func TestACommandsResultIsKnown(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, status := range []int{0, 1, 127} {
			for _, output := range []string{"", "Exit code 9\nExit Code: 9\nNo module named 'café'"} {
				got := c.after(c.Finish(Command{"make test", output}, status))
				code := status
				if c.HidesExitCode && output != "" {
					code = min(status, 1)
				}
				if got.Kind != host.PostTool || got.Call.Command != "make test" || got.Failed != (status != 0) || got.ExitCode != code || got.Output != output {
					c.Errorf("status %d: got %+v", status, got)
				}
			}
		}
	})
}

func TestAStoppedCommandFailsWithoutAnExitCode(t *testing.T) {
	onEveryHost(t, func(c trial) {
		if got := c.parse(host.PostTool, c.Stopped("make test")); got.Kind != host.PostTool || !got.Failed || got.ExitCode != 0 {
			c.Errorf("got %+v", got)
		}
	})
}

func TestAReadNamesItsFileAndKeepsTheEndsOfItsText(t *testing.T) {
	onEveryHost(t, func(c trial) {
		path := filepath.Join(c.session.Dir, "web", "app.ts")
		got := c.after(c.Read(path, "first\n"+strings.Repeat("語\n", 100_000)+"last"))
		if named := strings.Contains(got.Call.Command, path) || len(got.Call.Files) == 1 && got.Call.Files[0].Path == path; !named || got.Failed {
			c.Errorf("got %+v, failed: %v", got.Call, got.Failed)
		}
		if c.NoReadText {
			return
		}
		if len(got.Output) > host.MaxOutputBytes || !strings.HasPrefix(got.Output, "first\n") || !strings.HasSuffix(got.Output, "\nlast") {
			c.Errorf("got %d bytes: %.40q", len(got.Output), got.Output)
		}
	})
}

func TestContextFollowsACommandHoweverItEnded(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, status := range []int{0, 1} {
			event := c.after(c.Finish(Command{Line: "make test"}, status))
			stdout := c.render(event, host.Reply{Context: "Use pnpm"})
			if arrives := c.replyTo(host.PostTool, event.Name, stdout).Context == "Use pnpm"; arrives == event.DropsContext || status == 0 && !arrives {
				c.Errorf("status %d: got %s for %+v", status, stdout, event)
			}
		}
	})
}

func TestAToolEventSaysWhetherContextArrives(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, kind := range []host.Kind{host.PreTool, host.PostTool} {
			event := c.parse(kind, c.Create("a", "b"))
			if arrives := c.Reply(kind, c.render(event, host.Reply{Context: "Use pnpm"})).Context != ""; arrives == event.DropsContext {
				c.Errorf("%s: DropsContext is %v", kind, event.DropsContext)
			}
		}
	})
}
