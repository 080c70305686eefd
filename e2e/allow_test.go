package e2e

import (
	"slices"
	"strings"
	"testing"

	"rlhf/e2e/mockmodel"
)

// A headless agent cannot ask, so a call that it would prompt for does not run.
func TestAllowedToolsNeedNoPrompt(t *testing.T) {
	t.Parallel()
	for _, a := range []agent{claude, codex, gemini} {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			a.install(w)
			command := a.command(w, "Add a greeting file", false)
			if i := slices.Index(command, "yolo"); i >= 0 {
				command[i] = "default"
			}
			call := mockmodel.Turn{Tool: "mcp__rlhf__learn", Input: map[string]any{"text": billingLesson}}
			if a.name != claude.name {
				call = a.mcp("learn", call.Input)
			}
			for _, flag := range []string{"--allow-tools=false", "--allow-tools"} {
				w.rlhf("init", "--host", a.name, flag)
				requests := w.converse(command, call)
				if learned := strings.Contains(w.rlhf("list"), billingLesson); learned != (flag == "--allow-tools") {
					t.Fatalf("with %s, learned is %v:\n%s", flag, learned, last(requests).Text(a.results))
				}
			}
		})
	}
}
