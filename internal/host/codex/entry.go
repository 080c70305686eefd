package codex

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// typed returns what a person typed, if a line's payload holds that.
func typed(payload gjson.Result) string {
	return withoutEditorContext(message(payload, "UserMessage", "user_message"))
}

func said(payload gjson.Result) string { return message(payload, "AgentMessage", "agent_message") }

// message reads a completed item, or the event that older versions write in its place.
func message(payload gjson.Result, item, event string) string {
	kind := payload.Get("type").Str
	if kind == event {
		return payload.Get("message").Str
	}
	if kind != "item_completed" || payload.Get("item.type").Str != item {
		return ""
	}
	var parts []string
	for _, text := range payload.Get("item.content.#.text").Array() {
		parts = append(parts, text.Str)
	}
	return strings.Join(parts, "\n")
}

// withoutEditorContext drops the open files that the editor extension puts first.
func withoutEditorContext(prompt string) string {
	if _, request, found := strings.Cut(prompt, "\n## My request for Codex:"); found && strings.HasPrefix(strings.TrimSpace(prompt), "# ") {
		return strings.TrimSpace(request)
	}
	return prompt
}

// itemActions returns what a completed item did, unless the user ran it.
func itemActions(item gjson.Result) (actions []lesson.Action) {
	switch item.Get("type").Str {
	case "CommandExecution":
		if item.Get("source").Str != "user_shell" {
			actions = append(actions, ran(script(item.Get("command"))))
		}
	case "FileChange":
		for _, path := range item.Get("changes.@keys").Array() {
			actions = append(actions, patched(path.Str))
		}
	}
	return actions
}

// callActions returns what the model asked for in a direct call of a tool.
func callActions(call gjson.Result) (actions []lesson.Action) {
	switch call.Get("name").Str {
	case "exec_command", "shell", "shell_command":
		arguments := gjson.Parse(call.Get("arguments").Str)
		actions = append(actions, ran(cmp.Or(arguments.Get("cmd").Str, script(arguments.Get("command")))))
	case patchTool:
		for _, file := range tool.ParsePatch(call.Get("input").Str) {
			actions = append(actions, patched(file.Path))
		}
	}
	return actions
}

// lastCommandIn finds the last cmd argument in the JavaScript of an exec call.
func lastCommandIn(code string) string {
	at := max(strings.LastIndex(code, `cmd:`), strings.LastIndex(code, `cmd":`))
	if at < 0 {
		return ""
	}
	_, value, _ := strings.Cut(code[at:], ":")
	return gjson.Parse(value).Str
}

// script undoes the wrapping of a command in ["bash", "-lc", command].
func script(command gjson.Result) string {
	var args []string
	for _, arg := range command.Array() {
		args = append(args, arg.Str)
	}
	if n := len(args); n >= 3 && (args[n-2] == "-lc" || args[n-2] == "-c" || args[n-2] == "-Command") {
		return args[n-1]
	}
	return strings.Join(args, " ")
}

// ran and patched copy their text, or a turn would keep whole lines alive.
func ran(command string) lesson.Action {
	return lesson.Action{Tool: shellTool, Command: strings.Clone(words.Clip(command, host.MaxTurnChars))}
}

func patched(path string) lesson.Action {
	return lesson.Action{Tool: patchTool, Path: strings.Clone(words.Clip(path, host.MaxTurnChars))}
}
