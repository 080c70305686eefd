package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

const (
	firstTools = "Bash|Write|Edit|MultiEdit|NotebookEdit"
	// changingTools matches the tools whose outcome an order or stop guard needs.
	changingTools = firstTools + "|PowerShell|Monitor"
	// watchedTools adds those that read files, after which a file's lessons are due.
	watchedTools = changingTools + "|Read|Grep"
)

// toolCall reads what a call would do. Of any other tool only the name is known.
func toolCall(payload gjson.Result) tool.Call {
	call := tool.Call{Name: payload.Get("tool_name").Str, Dir: payload.Get("cwd").Str}
	input := payload.Get("tool_input")
	touch := func(field string, file tool.File) {
		if file.Path = input.Get(field).Str; file.Path != "" {
			call.Files = append(call.Files, file)
		}
	}
	switch call.Name {
	case "Bash", "Monitor", "PowerShell":
		call.Command, call.PowerShell = input.Get("command").Str, call.Name == "PowerShell"
	case "Write":
		touch("file_path", tool.File{Access: lesson.Modify, Added: input.Get("content").Str, Whole: true})
	case "Edit":
		touch("file_path", replacement(input))
	case "MultiEdit":
		touch("file_path", replacements(input.Get("edits").Array()))
	case "NotebookEdit":
		touch("notebook_path", tool.File{Access: lesson.Modify, Added: input.Get("new_source").Str})
	case "Read":
		touch("file_path", tool.File{Access: lesson.Read})
	case "Grep":
		touch("path", tool.File{Access: lesson.Read})
		if input.Get("output_mode").Str == "content" {
			call.Search(globs(input.Get("glob").Str)...)
		}
	}
	return call
}

// globs splits a list at its spaces, and at its commas unless it has braces.
func globs(list string) []string {
	if !strings.Contains(list, "{") {
		list = strings.ReplaceAll(list, ",", " ")
	}
	return strings.Fields(list)
}

func replacement(edit gjson.Result) tool.File {
	return tool.File{Access: lesson.Modify, Added: edit.Get("new_string").Str, Removed: edit.Get("old_string").Str}
}

// replacements makes one edit of several, so that moving a line adds nothing.
func replacements(edits []gjson.Result) tool.File {
	var added, removed strings.Builder
	for _, edit := range edits {
		one := replacement(edit)
		added.WriteString(one.Added + "\n")
		removed.WriteString(one.Removed + "\n")
	}
	return tool.File{Access: lesson.Modify, Added: added.String(), Removed: removed.String()}
}
