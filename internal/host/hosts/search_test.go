package hosts

import (
	"fmt"
	"reflect"
	"testing"

	"rlhf/internal/guard/tool"
)

func TestASearchThatShowsLinesGivesItsGlobs(t *testing.T) {
	const claude, cursor = `"PreToolUse","tool_name":"Grep"`, `"preToolUse","tool_name":"Grep"`
	const gemini = `"BeforeTool","tool_name":"grep_search"`
	here, inWeb := []tool.Search{{Folder: ".", Globs: []string{".env"}}}, []tool.Search{{Folder: "web", Globs: []string{".env"}}}
	for _, c := range []struct {
		host, call, input string
		want              []tool.Search
	}{
		{"claude", claude, `"glob":"*.ts,.env","output_mode":"content"`, []tool.Search{{Folder: ".", Globs: []string{"*.ts", ".env"}}}},
		{"claude", claude, `"glob":".env"`, nil},
		{"claude", claude, `"output_mode":"content"`, nil},
		{"copilot", claude, `"glob":".env","output_mode":"content","paths":"web"`, inWeb},
		{"copilot", claude, `"glob":".env"`, nil},
		{"cursor", cursor, `"glob":".env"`, here},
		{"cursor", cursor, `"glob":".env","output_mode":"count"`, nil},
		{"gemini", gemini, `"include_pattern":".env","dir_path":"web"`, inWeb},
		{"gemini", gemini, `"include":".env"`, here},
		{"gemini", gemini, `"include_pattern":".env","names_only":true`, nil},
		{"opencode", `"tool.execute.before","tool_name":"grep"`, `"include":".env"`, here},
	} {
		agent, err := Named(c.host)
		if err != nil {
			t.Fatal(err)
		}
		event, err := agent.Parse(fmt.Appendf(nil, `{"cwd":"/shop","hook_event_name":%s,"tool_input":{%s}}`, c.call, c.input))
		if err != nil || !reflect.DeepEqual(event.Call.Searches, c.want) {
			t.Errorf("%s, %s: got %+v, %v", c.host, c.input, event.Call.Searches, err)
		}
	}
}
