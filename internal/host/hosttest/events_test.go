package hosttest

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	"rlhf/internal/guard"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

func TestEventsParse(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, kind := range []host.Kind{host.SessionStart, host.Prompt, host.PreTool, host.PostTool, host.Stop, host.SessionEnd} {
			if c.Events[kind] == "" && kind == host.SessionEnd {
				continue
			}
			got, want := c.parse(kind, nil), c.session
			if c.NoLiveTranscript {
				want.Transcript = ""
			}
			if got.Kind != kind || got.Name != c.Events[kind] || (Session{got.Session, got.Dir, got.Transcript}) != want {
				c.Errorf("%s: got %+v", kind, got)
			}
		}
		if got := c.parse(host.Prompt, c.Prompt("No, use «pnpm»")); got.Prompt != "No, use «pnpm»" {
			c.Errorf("the prompt: got %+v", got)
		}
		if got := c.parse(host.PreTool, c.Shell("make test")).Call; got.Command != "make test" || got.Dir != c.session.Dir {
			c.Errorf("the call: got %+v", got)
		}
		if got := c.parse(host.Stop, c.Stop("Done.", false)); got.Said != "Done." && !c.NoLastMessage || got.Continuing {
			c.Errorf("the stop: got %+v", got)
		}
		if got := c.parse(host.Stop, Object{EventField: "OfALaterVersion"}); got.Kind != host.Ignored {
			c.Errorf("an unknown event: got %+v", got)
		}
	})
}

func TestHalfAPayloadIsAnError(t *testing.T) {
	onEveryHost(t, func(c trial) {
		whole := c.payload(host.PreTool, c.Shell("make test"))
		bad := []string{"[]", "null", "{}"}
		for size := range len(whole) {
			bad = append(bad, string(whole[:size]))
		}
		for _, payload := range bad {
			if event, err := c.host.Parse([]byte(payload)); err == nil {
				c.Fatalf("%q: got %+v", payload, event)
			}
		}
		_, err := c.host.Parse([]byte("\ufeff" + string(whole) + "\r\n"))
		c.must(err)
	})
}

func TestEveryKindOfEditReachesAContentGuard(t *testing.T) {
	rule := lesson.Guard{Checks: []lesson.Check{{Kind: lesson.ContentCheck, Text: "debugger;", Paths: []string{"*.ts"}}}}
	onEveryHost(t, func(c trial) {
		absolute := filepath.Join(c.session.Dir, "web", "app.ts")
		for name, test := range map[string]struct {
			call  Object
			trips bool
		}{
			"a new file":        {c.Create(absolute, "start();\ndebugger;"), true},
			"an edit":           {c.Replace(absolute, "start();", "start();\ndebugger;"), true},
			"a relative path":   {c.Replace("web/app.ts", "start();", "debugger;"), true},
			"a redirection":     {c.Shell("echo 'debugger;' >> web/app.ts"), true},
			"a removal":         {c.Replace(absolute, "start();\ndebugger;", "start();"), false},
			"another file type": {c.Create("notes.md", "debugger;"), false},
		} {
			action := guard.Analyse(c.parse(host.PreTool, test.call).Call, c.session.Dir)
			if _, trips := guard.Trips(rule, action, func(lesson.Need) bool { return false }); trips != test.trips {
				c.Errorf("%s: tripped is %v", name, trips)
			}
		}
	})
}

func TestSetupRegistersWhatTheHookNeeds(t *testing.T) {
	onEveryHost(t, func(c trial) {
		setup := c.host.Setup()
		if setup.Title == "" || len(setup.ProjectFiles) == 0 || len(setup.UserFiles) == 0 {
			c.Errorf("got %+v", setup)
		}
		if setup.TimeoutUnit <= 0 || setup.Timeout < 3*time.Second {
			c.Errorf("a timeout of %v in units of %v ends a hook before its own deadline", setup.Timeout, setup.TimeoutUnit)
		}
		for _, path := range slices.Concat(setup.ProjectFiles, setup.UserFiles, []string{setup.Folder, setup.Skill, setup.ProjectServers.File, setup.UserServers.File}) {
			if !fs.ValidPath(path) {
				c.Errorf("%q is not a relative path with slashes", path)
			}
		}
		matchers := map[string]*regexp.Regexp{}
		for _, registration := range setup.Events {
			matchers[registration.Event] = regexp.MustCompile(registration.Matcher)
			if slices.Contains(registration.FormerMatchers, registration.Matcher) {
				c.Errorf("init would update %s for ever", registration.Event)
			}
			if c.parse(host.Ignored, Object{EventField: registration.Event}).Kind == host.Ignored {
				c.Errorf("%s is registered, and then ignored", registration.Event)
			}
		}
		for _, event := range c.Events {
			if matchers[event] == nil {
				c.Fatalf("%s is not registered", event)
			}
		}
		read, _ := c.Read("a", "b")
		for _, call := range []Object{read, c.Shell("ls"), c.Create("a", "b"), c.Replace("a", "b", "c")} {
			for _, kind := range []host.Kind{host.PreTool, host.PostTool} {
				if name := c.parse(kind, call).Call.Name; !matchers[c.Events[kind]].MatchString(name) {
					c.Errorf("%s does not fire for %s", c.Events[kind], name)
				}
			}
		}
	})
}
