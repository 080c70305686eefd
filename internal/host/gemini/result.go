package gemini

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// result is how a call ended.
type result struct {
	output   string
	failed   bool
	exitCode int
	// isError marks a failure of the tool itself, which a command's exit code is not.
	isError bool
}

func resultOf(payload gjson.Result) result {
	response := payload.Get("tool_response")
	text := strings.Join(texts(response.Get("llmContent")), "\n")
	text = strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "<untrusted_context>"), "</untrusted_context>")
	r := result{output: strings.TrimSpace(text)}
	if payload.Get("tool_name").Str == shellTool {
		r = commandResult(r.output)
	}
	if fault := response.Get("error"); fault.Type != gjson.Null {
		r.failed, r.isError = true, true
		if message := fault.Get("message").Str; !strings.Contains(r.output, message) {
			r.output += "\n" + message
		}
	}
	if payload.Get("tool_input.is_background").Bool() {
		r.failed, r.exitCode = true, 0
	}
	return r
}

// commandResult reads the text for the model, which alone tells how a command
// ended. Only the fields after the output count, since it may quote such lines.
func commandResult(text string) (r result) {
	// So begins all that Gemini CLI says of a command that it refused, cancelled or left running.
	if strings.HasPrefix(text, "Command ") {
		return result{output: text, failed: true}
	}
	for {
		start := strings.LastIndexByte(text, '\n') + 1
		field, value, _ := strings.Cut(strings.TrimSpace(text[start:]), ": ")
		switch field {
		case "Exit Code":
			if !r.failed && value != "0" && value != "(none)" {
				r.failed = true
				r.exitCode, _ = strconv.Atoi(value)
			}
		case "Signal":
			r.failed = r.failed || value != "0" && value != "(none)"
		case "Background PIDs", "Process Group PGID":
		default:
			if text != "Output: (empty)" {
				r.output = strings.TrimPrefix(text, "Output: ")
			}
			return r
		}
		text = text[:max(0, start-1)]
	}
}
