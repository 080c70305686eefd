package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// cmdCursor sends Cursor's payload for an event to `rlhf hook NAME`, for the
// workspace in $WORK/shop and the conversation in $CHAT. FIELDS are JSON.
func cmdCursor(ts *testscript.TestScript, neg bool, args []string) {
	need(ts, !neg && len(args) >= 2, "cursor NAME EVENT [FIELDS...]")
	envelope := fmt.Sprintf(`"hook_event_name":%q,"conversation_id":%q,"session_id":%[2]q,"cursor_version":"3.9.0","workspace_roots":[%q%s],"transcript_path":%q`,
		args[1], ts.Getenv("CHAT"), ts.Getenv("WORK")+"/shop", ts.Getenv("MORE_ROOTS"), ts.Getenv("WORK")+"/chat.jsonl")
	fields := os.Expand(strings.Join(append([]string{envelope}, args[2:]...), ","), ts.Getenv)
	ts.Check(ts.Exec("sendto", "\ufeff{"+fields+"}", "hook", args[0]))
}

func TestAServerThatCursorStartsAtHomeLearnsForItsWorkspace(t *testing.T) {
	s := newScratch(t)
	s.run(fmt.Sprintf(`{"hook_event_name":"beforeSubmitPrompt","conversation_id":"c1","workspace_roots":[%q],"prompt":"btw the helm rollback thing scares me"}`, s.dir), "hook", "cursor")
	server := s.command("", "mcp")
	server.Dir, server.Stdin, server.Env = s.home, nil, append(server.Env, "WORKSPACE_FOLDER_PATHS="+s.dir+","+t.TempDir())
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	const rule = "Leave helm rollback to the user."
	proposal := map[string]any{"text": rule, "quotes": []string{"the helm rollback thing scares me"}}
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "learn", Arguments: proposal}); err != nil {
		t.Fatal(err)
	}
	if listed := gjson.Parse(s.run("", "list", "--json")); listed.Get("0.text").Str != rule || listed.Get("0.status").Str != "active" {
		t.Errorf("the workspace has %s", listed.Raw)
	}
}
