package cursor

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/words"
)

// withoutSubagents drops each transcript that opens with a task which another
// handed out. Cursor's CLI files a subagent's like any other, with no mark.
func withoutSubagents(paths []string) []string {
	tasks, openings := map[string]string{}, map[string]string{}
	for _, path := range paths {
		eachEntry(path, func(e entry) bool {
			if openings[path] == "" {
				openings[path], _ = e.typed()
			}
			for _, use := range e.toolUses() {
				if name := use.Get("name").Str; name == "Task" || name == "Subagent" {
					tasks[strings.Clone(strings.TrimSpace(decoded(use.Get("input")).Get("prompt").Str))] = path
				}
			}
			return true
		})
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		parent, delegated := tasks[openings[path]]
		return delegated && parent != path
	})
}

// eachEntry passes over a file that cannot be read; replaying it reports that.
func eachEntry(path string, visit func(entry) (more bool)) {
	file, _, _ := host.OpenTranscript(path)
	if file == nil {
		return
	}
	defer file.Close()
	_ = new(host.Skipped).EachObject(words.Decode(file), func(object gjson.Result) bool { return visit(entry{object}) })
}
