package hosttest

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"rlhf/internal/host"
)

const reason = "rlhf: The user's rule is “Use <pnpm> & \"nothing\" else”."

func TestAnEmptyReplyPrintsNothing(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for kind := range c.Events {
			if stdout := c.render(c.parse(kind, nil), host.Reply{}); len(stdout) > 0 {
				c.Errorf("%s: got %s", kind, stdout)
			}
		}
	})
}

func TestNoReplyAllowsOrDecidesOutOfPlace(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for kind := range c.Events {
			for _, decision := range []host.Decision{"", host.Deny, host.Ask, "allow"} {
				stdout := c.render(c.parse(kind, nil), host.Reply{Context: "notes", Notice: "rlhf: noted", Decision: decision, Reason: reason})
				inPlace := decision == host.Deny && kind == host.Stop && !c.CannotBlockStop || kind == host.PreTool && (decision == host.Deny || decision == host.Ask)
				if bytes.Contains(stdout, []byte(`"allow"`)) || !isJSONLines(stdout) || (c.Reply(kind, stdout).Decision != "") != inPlace {
					c.Errorf("%q at %s: got %s", decision, kind, stdout)
				}
			}
		}
	})
}

func TestContextAndNoticesGoWhereTheyAreRead(t *testing.T) {
	onEveryHost(t, func(c trial) {
		sent := host.Reply{Context: "Use pnpm\n😀", Notice: "rlhf: learned"}
		for _, kind := range []host.Kind{host.SessionStart, host.Prompt, host.Stop} {
			want, event := sent, c.parse(kind, nil)
			// At a stop, context is an error or sends the agent back.
			if !c.TakesContext(kind) || kind == host.Stop {
				want.Context = ""
			}
			if !c.ShowsNotice(kind) {
				want.Notice = ""
			}
			if got := c.heard(kind, sent); got != want {
				c.Errorf("%s: got %+v", kind, got)
			}
			if kind != host.Stop && event.DropsContext == c.TakesContext(kind) {
				c.Errorf("%s: DropsContext is %v", kind, event.DropsContext)
			}
		}
	})
}

func TestADenialCarriesItsReason(t *testing.T) {
	onEveryHost(t, func(c trial) {
		for _, kind := range []host.Kind{host.PreTool, host.Stop} {
			if kind == host.Stop && c.CannotBlockStop {
				continue
			}
			if got := c.heard(kind, host.Reply{Decision: host.Deny, Reason: reason}); got.Decision != host.Deny || !strings.Contains(got.Reason, reason) {
				c.Errorf("%s: got %+v", kind, got)
			}
		}
	})
}

func TestAHostThatCannotAskDenies(t *testing.T) {
	onEveryHost(t, func(c trial) {
		want := host.Deny
		if c.CanAsk {
			want = host.Ask
		}
		if got := c.heard(host.PreTool, host.Reply{Decision: host.Ask, Reason: reason}); got.Decision != want || !strings.Contains(got.Reason, reason) {
			c.Errorf("got %+v, want %s", got, want)
		}
	})
}

func TestAStopIsNeverBlockedTwice(t *testing.T) {
	onEveryHost(t, func(c trial) {
		again := c.parse(host.Stop, c.Stop("Done.", true))
		if stdout := c.render(again, host.Reply{Decision: host.Deny, Reason: reason}); len(stdout) > 0 {
			c.Errorf("got %s", stdout)
		}
	})
}

func TestContextWithinTheCapArrivesWhole(t *testing.T) {
	onEveryHost(t, func(c trial) {
		limit, kind := c.host.Cap(), host.Prompt
		if !c.TakesContext(kind) {
			kind = host.PostTool
		}
		for _, letter := range []string{"a", "é", "語", "😀"} {
			fullest := strings.Repeat(letter, limit.Max/limit.Measure(letter))
			if got := c.heard(kind, host.Reply{Context: fullest}).Context; got == "" || !c.Fits(got) {
				c.Errorf("a cap of %d is wrong for text of %q", limit.Max, letter)
			}
		}
	})
}

func isJSONLines(text []byte) bool {
	for line := range bytes.Lines(text) {
		if !json.Valid(line) {
			return false
		}
	}
	return true
}
