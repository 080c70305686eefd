package specstory

import (
	"html"
	"strings"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

type speaker int

const (
	nobody speaker = iota
	user
	agent
	// subagent is either side of a conversation that the agent started.
	subagent
)

// heading reads a line such as "_**User (2025-12-02 12:49Z)**_".
func heading(line string) (speaker, time.Time) {
	inside, opened := strings.CutPrefix(line, "_**")
	inside, closed := strings.CutSuffix(inside, "**_")
	if !opened || !closed {
		return nobody, time.Time{}
	}
	switch name, _, _ := strings.Cut(inside, " "); {
	case name != "User" && name != "Agent" && name != "Assistant" && name != "":
		return nobody, time.Time{}
	case strings.Contains(inside, "sidechain"):
		return subagent, time.Time{}
	case name == "User":
		return user, dateIn(inside)
	}
	return agent, dateIn(inside)
}

// dateIn reads the date in a line's last brackets.
func dateIn(line string) time.Time {
	text, _, _ := strings.Cut(line[strings.LastIndexByte(line, '(')+1:], ")")
	return host.ParseTime(words.OneLine(text))
}

// fenceAfter returns the fence that is open once line has been read.
func fenceAfter(open, line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return open
	}
	info := strings.TrimLeft(line, line[:1])
	switch {
	case open == "" && !strings.Contains(info, "`"):
		return line[:len(line)-len(info)]
	case info == "" && strings.HasPrefix(line, open):
		return ""
	}
	return open
}

// toolUse reads a line such as "<summary>Tool use: **command** • Run command: make</summary>".
func toolUse(line string) (action lesson.Action, found bool) {
	_, rest, found := strings.Cut(line, "Tool use: **")
	if !found {
		return action, false
	}
	rest, _, _ = strings.Cut(rest, "</summary>")
	action.Tool, rest, _ = strings.Cut(words.Clip(html.UnescapeString(rest), host.MaxTurnChars), "**")
	if _, command, ran := strings.Cut(rest, "Run command: "); ran {
		action.Command = command
	} else {
		_, action.Path, _ = strings.Cut(rest, " file: ")
	}
	return action, true
}
