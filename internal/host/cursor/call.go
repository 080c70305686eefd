package cursor

import (
	"cmp"
	"runtime"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// toolCall reads what a call would do. Of any other tool only the name is known.
// Hooks and transcripts name the same tools and fields differently.
func toolCall(name, dir string, input gjson.Result) tool.Call {
	call := tool.Call{Name: name, Dir: dir}
	input = decoded(input)
	touch := func(file tool.File) {
		if file.Path = localPath(field(input, "file_path", "path", "target_notebook")); file.Path != "" {
			call.Files = append(call.Files, file)
		}
	}
	switch name {
	case "Shell":
		call.Command, call.PowerShell = input.Get("command").Str, runtime.GOOS == "windows"
		call.Dir = within(dir, field(input, "cwd", "working_directory"))
	case "Write", "StrReplace", "Edit", "EditNotebook":
		touch(edit(input))
	case "ApplyPatch":
		call.Files = tool.ParsePatch(cmp.Or(input.Str, input.Get("patch").Str))
	case "Delete":
		touch(tool.File{Access: lesson.Delete})
	case "Read", "ReadFile":
		touch(tool.File{Access: lesson.Read})
	case "Grep":
		touch(tool.File{Access: lesson.Read})
		if cmp.Or(input.Get("output_mode").Str, "content") == "content" {
			call.Search(input.Get("glob").Str)
		}
	}
	return call
}

// edit goes by the fields, since a hook sees every kind of edit as a Write.
func edit(input gjson.Result) tool.File {
	if added := input.Get("new_string"); added.Exists() {
		return tool.File{Access: lesson.Modify, Added: added.Str, Removed: input.Get("old_string").Str}
	}
	return tool.File{Access: lesson.Modify, Added: field(input, "content", "contents"), Whole: true}
}

// field returns the first of some fields that has text.
func field(object gjson.Result, names ...string) string {
	for _, name := range names {
		if text := object.Get(name).Str; text != "" {
			return text
		}
	}
	return ""
}
