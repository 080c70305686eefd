package cursor

import (
	"strconv"
	"strings"
	"time"
)

// typed returns a person's words, or "" for any other entry.
func (e entry) typed() (string, time.Time) {
	if e.role() != "user" {
		return "", time.Time{}
	}
	text, at := e.prompt()
	return personsWords(text), at
}

// personsWords is empty for a prompt that rlhf submitted, or Cursor when a
// background task ended. A plan's Build button is a person's request, but the
// rules that come with it are not theirs.
func personsWords(prompt string) string {
	switch {
	case isFollowUp(prompt),
		strings.HasPrefix(prompt, "Briefly inform the user about the task result"),
		strings.HasPrefix(prompt, "Perform any necessary follow-up actions in response to"):
		return ""
	case strings.Contains(prompt, "Implement the plan as specified, it is attached for your reference. Do NOT edit"):
		return "Implement the plan."
	}
	return prompt
}

// prompt returns what was submitted, without the context that Cursor puts
// around it, and when if it says.
func (e entry) prompt() (text string, at time.Time) {
	text = e.text()
	// An attached file may hold the tag too, and comes first.
	start := strings.LastIndex("\n"+text, "\n<user_query>")
	if start < 0 {
		start = strings.Index(text, "<user_query>")
	}
	if start < 0 {
		if strings.HasPrefix(text, "<") {
			return "", time.Time{}
		}
		return text, time.Time{}
	}
	if strings.Contains(text[:start], "<system_notification>") {
		return "", time.Time{}
	}
	_, stamp, _ := strings.Cut(text[:start], "<timestamp>")
	stamp, _, _ = strings.Cut(stamp, "</timestamp>")
	text, _, _ = strings.Cut(text[start+len("<user_query>"):], "</user_query>")
	return strings.TrimSpace(text), parseStamp(stamp)
}

// parseStamp reads "Monday, Jan 5, 2026, 3:30 PM (UTC+5:30)", or returns the zero time.
func parseStamp(stamp string) time.Time {
	clock, zone, _ := strings.Cut(strings.Join(strings.Fields(stamp), " "), " (UTC")
	at, err := time.Parse("Monday, Jan 2, 2006, 3:04 PM", clock)
	if err != nil {
		return time.Time{}
	}
	hours, minutes, _ := strings.Cut(strings.TrimSuffix(zone, ")"), ":")
	h, _ := strconv.Atoi(hours) // what is missing is zero
	m, _ := strconv.Atoi(minutes)
	if strings.HasPrefix(hours, "-") {
		m = -m
	}
	return at.Add(-time.Duration(h)*time.Hour - time.Duration(m)*time.Minute)
}
