package cursor

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// addOutput reads the result of what Cursor calls a success.
func addOutput(event *host.Event, payload gjson.Result) {
	result := decoded(payload.Get("tool_output"))
	event.Output = host.Excerpt(cmp.Or(result.Str, field(result, "output", "stdout", "content")) + "\n" + result.Get("stderr").Str)
	if event.Call.Command == "" {
		return
	}
	// A command that went to the background has no exit code.
	code := result.Get("exitCode")
	event.Failed, event.ExitCode = code.Type != gjson.Number || code.Int() != 0, int(code.Int())
}

// addFailure reads an error. Cursor names a command's exit code only if it
// printed nothing, so any other that ran to its end counts as 1.
func addFailure(event *host.Event, payload gjson.Result) {
	message := payload.Get("error_message").Str
	event.Failed, event.Output = true, host.Excerpt(message)
	ran := payload.Get("failure_type").Str == "error" && !payload.Get("is_interrupt").Bool()
	if !ran || event.Call.Command == "" {
		// Among these is the read that Cursor makes by itself before it creates a file.
		event.DropsContext = !ran || event.Call.Name == "Read"
		return
	}
	event.ExitCode = 1
	if number, found := strings.CutPrefix(event.Output, "Command failed with exit code "); found {
		if code, err := strconv.Atoi(number); err == nil {
			event.Output, event.ExitCode = "", code
		}
	}
}
