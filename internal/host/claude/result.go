package claude

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// unfinished reports a command that was interrupted or is still running, which
// Claude Code passes off as a success.
func unfinished(payload gjson.Result) bool {
	response := payload.Get("tool_response")
	return payload.Get("tool_input.run_in_background").Bool() || response.Get("interrupted").Bool() ||
		response.Get("backgroundTaskId").Str != "" || payload.Get("tool_name").Str == "Monitor"
}

// printed returns the text of a command, a read or a search. An edit has none.
func printed(response gjson.Result) string {
	if file := response.Get("file"); file.Exists() {
		return file.Get("content").Str
	}
	if response.Get("filePath").Exists() {
		return ""
	}
	if stdout := response.Get("stdout"); stdout.Exists() {
		return stdout.Str + "\n" + response.Get("stderr").Str
	}
	return response.Get("content").Str
}

// failure reads an error, whose first line gives a command's exit code.
func failure(payload gjson.Result) (output string, exitCode int) {
	text := payload.Get("error").Str
	first, rest, _ := strings.Cut(text, "\n")
	number, found := strings.CutPrefix(first, "Exit code ")
	exitCode, err := strconv.Atoi(number)
	if !found || err != nil {
		return host.Excerpt(text), 0
	}
	if payload.Get("is_interrupt").Bool() || strings.HasPrefix(rest, "Command timed out after ") {
		exitCode = 0
	}
	return host.Excerpt(rest), exitCode
}
