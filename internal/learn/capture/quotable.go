package capture

import (
	"cmp"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// answeredChars is how much of the agent's reply is kept beside a message.
const answeredChars = 200

// Quotable returns a message as a model may read and quote it: what the user
// typed, redacted, with the end of what it answers.
func (c *Capturer) Quotable(said *english.Message, m lesson.Feedback) lesson.Feedback {
	m.At, m.Text, m.Turn = cmp.Or(m.At, c.mem.Now()), said.Typed, withProjectPaths(m.Turn, c.mem.Project.Worktree)
	if len(m.Text) > 2*lesson.MaxFeedbackChars {
		m.Text = said.Voice().Text
	}
	// The margin lets a secret at the cut be seen whole.
	m.Turn = lesson.Turn{Said: words.Tail(m.Turn.Said, 4*answeredChars), Actions: m.Turn.Actions[max(0, len(m.Turn.Actions)-1):], Interrupted: m.Turn.Interrupted}
	m = redact.Feedback(m)
	m.Turn.Said = words.Tail(words.OneLine(m.Turn.Said), answeredChars)
	for i, action := range m.Turn.Actions {
		m.Turn.Actions[i].Command = words.Clip(action.Command, answeredChars)
	}
	return m
}
