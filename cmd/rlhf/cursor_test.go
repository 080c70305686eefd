package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdCursor sends Cursor's payload for an event to `rlhf hook NAME`, for the
// workspace in $WORK/shop and the conversation in $CHAT. FIELDS are JSON.
func cmdCursor(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "cursor NAME EVENT [FIELDS...]")
	envelope := fmt.Sprintf(`"hook_event_name":%q,"conversation_id":%q,"session_id":%[2]q,"cursor_version":"3.9.0","workspace_roots":[%q],"transcript_path":%q`,
		args[1], ts.Getenv("CHAT"), ts.Getenv("WORK")+"/shop", ts.Getenv("WORK")+"/chat.jsonl")
	fields := os.Expand(strings.Join(append([]string{envelope}, args[2:]...), ","), ts.Getenv)
	ts.Check(ts.Exec("sendto", "\ufeff{"+fields+"}", "hook", args[0]))
}
