package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

const (
	shellTool = "run_shell_command"
	// changingTools matches the tools whose outcome an order or stop guard needs.
	changingTools = shellTool + "|write_file|replace"
	// watchedTools adds those that read files, after which a file's lessons are due.
	watchedTools = changingTools + "|read_file|read_many_files|grep_search"
)

// toolCall reads what a call would do. Of any other tool only the name is known.
func toolCall(payload gjson.Result) tool.Call {
	call := tool.Call{Name: payload.Get("tool_name").Str, Dir: payload.Get("cwd").Str}
	input := payload.Get("tool_input")
	touch := func(path string, file tool.File) {
		if file.Path = path; path != "" {
			call.Files = append(call.Files, file)
		}
	}
	switch path := pathOf(input); call.Name {
	case shellTool:
		call.Command, call.PowerShell = input.Get("command").Str, runtime.GOOS == "windows"
		if filepath.IsAbs(path) {
			call.Dir = path
		} else if call.Dir != "" {
			call.Dir = filepath.Join(call.Dir, path)
		}
	case "write_file":
		touch(path, tool.File{Access: lesson.Modify, Added: input.Get("content").Str, Whole: true})
	case "replace":
		touch(path, tool.File{Access: lesson.Modify, Added: input.Get("new_string").Str, Removed: input.Get("old_string").Str})
	case "read_file":
		touch(path, tool.File{Access: lesson.Read})
	case "grep_search":
		touch(path, tool.File{Access: lesson.Read})
		if !input.Get("names_only").Bool() {
			call.Search(cmp.Or(input.Get("include_pattern").Str, input.Get("include").Str))
		}
	case "read_many_files":
		for _, pattern := range input.Get("include").Array() {
			touch(pattern.Str, tool.File{Access: lesson.Read})
		}
	}
	return call
}

// pathOf returns the file or folder that a call names, which may be relative.
func pathOf(input gjson.Result) string {
	return cmp.Or(input.Get("file_path").Str, input.Get("dir_path").Str)
}
