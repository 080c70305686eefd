// Package gemini speaks Gemini CLI's hook protocol and reads its transcripts.
package gemini

import (
	"strings"
	"time"
	"unicode/utf8"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// Host is Gemini CLI.
type Host struct{}

// Name returns the argument of `rlhf hook`.
func (Host) Name() string { return "gemini" }

// Setup returns where Gemini CLI looks for hooks, servers and skills.
// PreCompress is not hooked: it fires before every request to the model.
func (Host) Setup() host.Setup {
	const settings = "settings.json"
	servers := host.ServerList{File: settings, Keys: []string{"mcpServers"}}
	return host.Setup{
		Title:            "Gemini CLI",
		Program:          "gemini",
		Variables:        []string{"GEMINI_CLI"},
		SessionVariables: []string{"GEMINI_PROJECT_DIR", "GEMINI_SESSION_ID"},
		ProjectEnv:       "GEMINI_PROJECT_DIR",
		KeyVariables:     []string{"GEMINI_API_KEY", "GOOGLE_API_KEY"},
		RulesFiles:       []string{"GEMINI.md"},
		Rules:            host.RulePlaces{Anywhere: []string{"GEMINI.md"}, User: []string{"GEMINI.md"}},
		RulesImports:     true,
		Folder:           ".gemini",
		HomeEnv:          "GEMINI_CLI_HOME",
		ProjectFiles:     []string{settings},
		UserFiles:        []string{settings},
		SkillFolder:      ".agents",
		AllowsComments:   true,
		Skill:            "skills/rlhf/SKILL.md",
		Transcripts:      []string{"tmp/*/chats/*.jsonl", "tmp/*/chats/*.json"},
		Events: []host.Registration{
			{Event: "SessionStart"}, {Event: "BeforeAgent"}, {Event: "BeforeTool"},
			{Event: "AfterTool", Matcher: watchedTools, FormerMatchers: []string{changingTools}},
			{Event: "AfterAgent"}, {Event: "SessionEnd"},
		},
		Timeout:            10 * time.Second,
		TimeoutUnit:        time.Millisecond,
		OffSwitch:          host.Switch{Keys: []string{"hooksConfig", "enabled"}, When: false},
		DisabledList:       []string{"hooksConfig", "disabled"},
		BlocksOnShellError: true,
		ProjectServers:     servers,
		UserServers:        servers,
		Allow:              host.Allowance{Key: "trust", Value: true},
	}
}

// Cap returns the most that Gemini CLI is known to pass on whole.
func (Host) Cap() host.Cap { return host.Cap{Max: 100_000, Measure: utf8.RuneCountInString} }

// Parse reads a hook's standard input.
func (Host) Parse(payload []byte) (host.Event, error) {
	event, object, err := host.Envelope(payload)
	if err != nil {
		return host.Event{}, err
	}
	switch event.Name {
	case "SessionStart":
		event.Kind, event.Resumed = host.SessionStart, object.Get("source").Str == "resume"
	case "BeforeAgent":
		if event.Prompt = typed(object.Get("prompt").Str); event.Prompt != "" {
			event.Kind = host.Prompt
		}
	case "BeforeTool":
		event.Kind, event.Call, event.DropsContext = host.PreTool, toolCall(object), true
	case "AfterTool":
		ended := resultOf(object)
		event.Kind, event.Call = host.PostTool, toolCall(object)
		event.Failed, event.ExitCode, event.Output = ended.failed, ended.exitCode, host.Excerpt(ended.output)
		// Context is appended to the result, and the model gets an error in place of that.
		event.DropsContext = ended.isError
	case "AfterAgent":
		event.Kind, event.Continuing = host.Stop, object.Get("stop_hook_active").Bool()
		// After a block, the response repeats the one that was blocked.
		if said := object.Get("prompt_response").Str; !event.Continuing && said != "[no response text]" {
			event.Said = said
		}
	case "SessionEnd":
		event.Kind = host.SessionEnd
	}
	return event, nil
}

// Render returns a hook's standard output. Gemini CLI's own "ask" hangs a
// headless session, and a payload does not say whether there is a terminal.
func (Host) Render(event host.Event, reply host.Reply) ([]byte, error) {
	out := host.HookOutput{SystemMessage: reply.Notice}
	if reply.Context != "" && (event.Kind == host.SessionStart || event.Kind == host.Prompt || event.Kind == host.PostTool) {
		out.Specific = host.EventOutput{Event: event.Name, Context: explainEscapes(reply.Context)}
	}
	switch {
	case event.Kind == host.PreTool && reply.Decision == host.Deny:
		out.Decision, out.Reason = "deny", reply.Reason
	case event.Kind == host.PreTool && reply.Decision == host.Ask && !reply.Requested:
		out.Decision, out.Reason = "deny", strings.TrimSpace(reply.Reason+" "+host.CannotAsk("A hook cannot ask for approval here", event)+".")
	case event.Kind == host.Stop && reply.Decision == host.Deny && !event.Continuing:
		out.Decision, out.Reason = "block", reply.Reason
	}
	return out.Encode()
}

const escapesLegend = "Above, &lt; and &gt; stand for the less-than and greater-than signs. Write the signs themselves in commands and code.\n"

// explainEscapes adds a legend to notes that hold < or >. Gemini CLI escapes
// both in all context, and a look-alike would be copied into commands.
func explainEscapes(context string) string {
	const opening, closing = "<" + lesson.FrameTag + ">", "</" + lesson.FrameTag + ">"
	end := strings.LastIndex(context, closing)
	if end < 0 || !strings.ContainsAny(strings.ReplaceAll(strings.ReplaceAll(context, opening, ""), closing, ""), "<>") {
		return context
	}
	return strings.TrimSuffix(context[:end], "\n") + "\n" + escapesLegend + context[end:]
}
