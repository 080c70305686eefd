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

// deafAtPrompts takes no context at a prompt.
type deafAtPrompts struct{ claude.Host }

func (h deafAtPrompts) Parse(payload []byte) (host.Event, error) {
	event, err := h.Host.Parse(payload)
	event.DropsContext = event.Kind == host.Prompt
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

	send(prompt(dir, "first", "never use yarn here"))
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
