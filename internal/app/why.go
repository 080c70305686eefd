package app

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"rlhf/internal/learn/notice"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/why"
	"rlhf/internal/words"
)

// Explainer answers `rlhf why`.
func (a *App) Explainer() why.Explainer {
	return why.Explainer{Memory: &a.Reader, Recaller: a.Recaller, Enforcer: a.Enforcer, Capturer: a.Capturer, Config: a.Config}
}

// ExplainLesson counts the latest activity first.
func (a *App) ExplainLesson(ctx context.Context, prefix string) (why.Explanation, error) {
	detail, err := a.Show(ctx, prefix)
	if err != nil {
		return why.Explanation{}, err
	}
	return a.Explainer().Lesson(detail)
}

// Complain marks a recall as unhelpful, and says so in a line with its undo.
// The user is shown that line if the mark is an agent's.
func (a *App) Complain(ctx context.Context, c why.Complaint, by lesson.Source) (_ memory.Entry, line string, _ error) {
	blame, err := a.Explainer().Blame(c)
	if err != nil {
		return memory.Entry{}, "", err
	}
	entry, err := a.MarkUnhelpful(ctx, blame.Lesson, blame.Occasion, by)
	if err != nil {
		return entry, "", err
	}
	line = words.OneLine(fmt.Sprintf("marked %s “%s” as unhelpful: it no longer comes when %s, and needs a closer match with other prompts",
		entry.ID, words.Clip(entry.Text, 60), blame.When))
	if entry.Enforced() {
		line += "; its guard still acts"
	}
	line += " (undo: rlhf why --undo " + entry.ID + ")"
	if by == lesson.FromAgent {
		err = notice.Queue(a.Project, "the agent "+line)
	}
	return entry, line, err
}

// Explain takes words for a lesson's id if they are one word that starts one, and otherwise tries them as a prompt.
func (a *App) Explain(ctx context.Context, text string) (why.Explanation, error) {
	const shortestID = 4
	if _, l, err := a.Find(text); !errors.Is(err, lesson.ErrNotFound) && (len(text) >= shortestID || l.ID == text || looksLikeID(text)) ||
		len(text) >= shortestID && looksLikeID(text) {
		return a.ExplainLesson(ctx, text)
	}
	return a.Explainer().TryPrompt(text)
}

// looksLikeID tells 3fa9 from words such as "add" and numbers such as 404.
func looksLikeID(text string) bool {
	return strings.Trim(text, "0123456789abcdef") == "" && strings.ContainsAny(text, "0123456789") && strings.ContainsAny(text, "abcdef")
}
