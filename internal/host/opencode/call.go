package opencode

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// shellTool has this name whatever the shell.
const shellTool = "bash"

// toolCall reads what a call would do. Of any other tool only the name is known.
func toolCall(name, dir string, input gjson.Result) tool.Call {
	call := tool.Call{Name: name, Dir: dir}
	touch := func(field string, file tool.File) {
		if file.Path = input.Get(field).Str; file.Path != "" {
			call.Files = append(call.Files, file)
		}
	}
	switch name {
	case shellTool:
		call.Command, call.PowerShell = input.Get("command").Str, runtime.GOOS == "windows"
		if workdir := input.Get("workdir").Str; filepath.IsAbs(workdir) {
			call.Dir = workdir
		} else if dir != "" {
			call.Dir = filepath.Join(dir, workdir)
		}
	case "write":
		touch("filePath", tool.File{Access: lesson.Modify, Added: input.Get("content").Str, Whole: true})
	case "edit":
		touch("filePath", tool.File{Access: lesson.Modify, Added: input.Get("newString").Str, Removed: input.Get("oldString").Str})
	case "apply_patch":
		call.Files = tool.ParsePatch(input.Get("patchText").Str)
	case "read":
		touch("filePath", tool.File{Access: lesson.Read})
	case "grep":
		touch("path", tool.File{Access: lesson.Read})
		call.Search(input.Get("include").Str)
	}
	return call
}

// noteResult adds how a call ended. A command that was cut short has no exit code.
func noteResult(event *host.Event, payload gjson.Result) {
	if fault := payload.Get("error"); fault.Exists() {
		event.Failed, event.Output = true, host.Excerpt(fault.Str)
		return
	}
	output := payload.Get("output").Str
	switch event.Call.Name {
	case shellTool:
		exit := payload.Get("exit")
		event.ExitCode = int(exit.Int())
		event.Failed = exit.Type != gjson.Number || event.ExitCode != 0
		if output == "(no output)" {
			output = ""
		}
	case "read":
		if _, content, framed := strings.Cut(output, "</type>\n<content>\n"); framed {
			output, _, _ = strings.Cut(content, "\n\n(")
		}
	}
	event.Output = host.Excerpt(output)
}
