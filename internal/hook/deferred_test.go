package hook

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/host/claude"
)

// deafAtPrompts takes neither context nor notices at a prompt.
type deafAtPrompts struct{ claude.Host }

func (h deafAtPrompts) Parse(payload []byte) (host.Event, error) {
	event, err := h.Host.Parse(payload)
	event.DropsContext, event.DropsNotice = event.Kind == host.Prompt, event.Kind == host.Prompt
	return event, err
}

func TestWhatAPromptCannotTakeComesOnceWithALaterCall(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	dir := t.TempDir()
	send := func(payload io.Reader) string {
		var out bytes.Buffer
		guarded(deafAtPrompts{}, Command{Host: "claude"}, payload, &out, time.Minute, nil)
		return out.String()
	}
	call := func(session, event, command string) string {
		const form = `{"hook_event_name":%q,"session_id":%q,"cwd":%q,"tool_name":"Bash","tool_input":{"command":%q}}`
		return send(strings.NewReader(fmt.Sprintf(form, event, session, dir, command)))
	}

	if got := send(prompt(dir, "first", "never use yarn here")); got != "" {
		t.Errorf("the correction got %s", got)
	}
	if got := call("first", "PostToolUse", "ls") + call("first", "PostToolUse", "ls"); strings.Count(got, `"rlhf: learned`) != 1 {
		t.Errorf("the calls after the correction got %s", got)
	}

	if got := send(prompt(dir, "second", "is yarn used here?")); got != "" {
		t.Errorf("the question got %s", got)
	}
	if got := call("second", "PreToolUse", "yarn add zod"); !strings.Contains(got, "deny") || strings.Contains(got, "additionalContext") {
		t.Errorf("a denied call got %s", got)
	}
	replies := make([]string, 3)
	var calls sync.WaitGroup
	for i := range replies {
		calls.Go(func() { replies[i] = call("second", "PostToolUse", "ls") })
	}
	calls.Wait()
	if got := strings.Join(replies, ""); strings.Count(got, "Never use yarn") != 1 {
		t.Errorf("calls side by side got %s", got)
	}
}
