package claude

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// addResponse reads the result of what Claude Code calls a success. An edit has no output.
func addResponse(event *host.Event, payload gjson.Result) {
	response := payload.Get("tool_response")
	switch {
	case event.Call.Name == "Read":
		event.Output = host.Excerpt(response.Get("file.content").Str)
	case event.Call.Name == "Grep":
		event.Output = host.Excerpt(response.Get("content").Str)
	case event.Call.Command != "":
		event.Output = host.Excerpt(response.Get("stdout").Str + "\n" + response.Get("stderr").Str)
		event.Failed = event.Call.Name == "Monitor" || payload.Get("tool_input.run_in_background").Bool() ||
			response.Get("interrupted").Bool() || response.Get("backgroundTaskId").Str != ""
		// Status 1 of grep, diff, test and the like comes with its meaning. In
		// PowerShell so does a success of robocopy.
		if !event.Failed && !event.Call.PowerShell && response.Get("returnCodeInterpretation").Str != "" {
			event.Failed, event.ExitCode = true, 1
		}
	}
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
