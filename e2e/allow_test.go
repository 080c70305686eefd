package e2e

import (
	"slices"
	"strings"
	"testing"
)

// A headless agent cannot ask, so a call that it would prompt for does not run.
func TestAllowedToolsNeedNoPrompt(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		a.install(w)
		command := a.command(w, "Add a greeting file", false)
		if i := slices.Index(command, "yolo"); i >= 0 {
			command[i] = "default"
		}
		for _, flag := range []string{"--allow-tools=false", "--allow-tools"} {
			w.rlhf("init", "--host", a.name, flag)
			requests := w.converse(command, a.mcp("learn", map[string]any{"text": billingLesson}))
			if learned := strings.Contains(w.rlhf("list"), billingLesson); learned != (flag == "--allow-tools") {
				t.Fatalf("with %s, learned is %v:\n%s", flag, learned, last(requests).Text(a.results))
			}
		}
	})
}
