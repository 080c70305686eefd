package gemini

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

const (
	shellTool = "run_shell_command"
	// changingTools matches the tools whose outcome an order or stop guard needs.
	changingTools = shellTool + "|write_file|replace"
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
	case "read_file", "grep_search":
		touch(path, tool.File{Access: lesson.Read})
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

// failed also reports a command that was cancelled or is still running. How a
// command ended is told only in the text for the model.
func failed(payload gjson.Result) bool {
	response := payload.Get("tool_response")
	if response.Get("error").Type != gjson.Null || payload.Get("tool_input.is_background").Bool() {
		return true
	}
	if payload.Get("tool_name").Str != shellTool {
		return false
	}
	text := strings.Join(texts(response.Get("llmContent")), "\n")
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "<untrusted_context>"), "</untrusted_context>")
	text = strings.TrimSpace(text)
	return hasAnyPrefix(text, "Command was ", "Command is running", "Command moved") || endedBadly(text)
}

// endedBadly reads only the fields after the output, which may quote such lines.
func endedBadly(text string) bool {
	for text != "" {
		start := strings.LastIndexByte(text, '\n') + 1
		field, value, _ := strings.Cut(strings.TrimSpace(text[start:]), ": ")
		switch field {
		case "Exit Code", "Signal":
			if value != "0" && value != "(none)" {
				return true
			}
		case "Background PIDs", "Process Group PGID":
		default:
			return false
		}
		text = text[:max(0, start-1)]
	}
	return false
}
