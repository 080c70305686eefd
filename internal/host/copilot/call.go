package copilot

import (
	"cmp"
	"runtime"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// watchedTools has the names that hooks see, which are Claude Code's.
const watchedTools = "Bash|PowerShell|Write|Edit|Read|Grep"

func hookedCall(payload gjson.Result) tool.Call {
	return toolCall(payload.Get("tool_name").Str, payload.Get("cwd").Str, payload.Get("tool_input"))
}

// toolCall reads what a call would do, under the name that a hook or the
// transcript gives its tool. Of any other tool only the name is known.
func toolCall(name, dir string, input gjson.Result) tool.Call {
	call := tool.Call{Name: name, Dir: dir}
	touch := func(path gjson.Result, file tool.File) {
		if file.Path = path.Str; file.Path != "" {
			call.Files = append(call.Files, file)
		}
	}
	switch kind := strings.ToLower(name); kind {
	case "bash", "powershell":
		call.Command, call.PowerShell = input.Get("command").Str, kind == "powershell" || runtime.GOOS == "windows"
	case "write", "create":
		touch(input.Get("path"), tool.File{Access: lesson.Modify, Added: input.Get("file_text").Str, Whole: true})
	case "edit", "apply_patch":
		// Some models edit by a patch, which is then the whole input.
		if input.Type == gjson.String {
			call.Files = tool.ParsePatch(input.Str)
			break
		}
		touch(input.Get("path"), tool.File{Access: lesson.Modify, Added: input.Get("new_str").Str, Removed: input.Get("old_str").Str})
	case "read", "view":
		touch(input.Get("path"), tool.File{Access: lesson.Read})
	case "grep", "rg":
		for _, path := range input.Get("paths").Array() {
			touch(path, tool.File{Access: lesson.Read})
		}
		if input.Get("output_mode").Str == "content" {
			call.Search(input.Get("glob").Str)
		}
	}
	return call
}

func delegation(payload gjson.Result) *host.Delegation {
	if payload.Get("tool_name").Str != "Agent" {
		return nil
	}
	input := payload.Get("tool_input")
	return &host.Delegation{
		AgentType: cmp.Or(input.Get("agent_type").Str, "general-purpose"),
		Task:      cmp.Or(input.Get("prompt").Str, input.Get("description").Str),
	}
}

// addResult reads the text for the model, which alone tells how a command
// ended: any exit code counts as the tool's success. Only the last line is
// Copilot CLI's, since the output may quote such a line.
func addResult(event *host.Event, text string) {
	if event.Call.Command != "" {
		text = strings.TrimSpace(text)
		start := strings.LastIndexByte(text, '\n') + 1
		_, digits, _ := strings.Cut(text[start:], " with exit code ")
		code, err := strconv.Atoi(strings.TrimSuffix(digits, ">"))
		if err == nil && strings.HasPrefix(text[start:], "<") {
			text, event.ExitCode, event.Failed = text[:start], code, code != 0
		} else {
			event.Failed = true // it is still running, or was stopped
		}
	}
	event.Output = host.Excerpt(text)
}
