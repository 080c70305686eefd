package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rlhf/internal/app"
	"rlhf/internal/guard/spec"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func proposeTool() *sdk.Tool {
	return &sdk.Tool{
		Name: "propose_guard", Annotations: appends("Propose a guard"),
		Description: "Propose a check that stops a tool call which would break a lesson. Call it when a lasting rule " +
			"is about a command, a file or a piece of text. It does nothing until the user enables it, so tell them.",
	}
}

type proposeArguments struct {
	LessonID string           `json:"lesson_id,omitempty" jsonschema:"The lesson to guard. Without it, text becomes a new lesson."`
	Text     string           `json:"text,omitempty" jsonschema:"The rule in one sentence. If nothing else says what to check, that is worked out from it."`
	Mode     lesson.GuardMode `json:"mode,omitempty" jsonschema:"deny (the default), ask the user, or remind: deny once and let the retry through."`
	Within   []string         `json:"within,omitempty" jsonschema:"The folders that a new lesson is limited to. One that starts with ! is left out."`
	spec.Parts
}

func proposeGuard(ctx context.Context, mem *app.App, in proposeArguments) (answer, error) {
	g, err := in.Guard()
	if err != nil {
		return answer{}, err
	}
	request := memory.GuardRequest{
		Lesson: liveID(mem, in.LessonID), Text: strings.TrimSpace(in.Text), Guard: g, Mode: in.Mode, Within: in.Within, Source: lesson.FromAgent,
	}
	if request.Lesson == "" && request.Text == "" {
		return answer{}, errors.New("give the rule as text, or the lesson_id of the lesson to guard")
	}
	entry, err := mem.AddGuard(ctx, request)
	if err != nil {
		return answer{}, err
	}
	if entry.Status != lesson.Active {
		return answerFor(mem, []memory.Outcome{{Lesson: entry.Lesson}})
	}
	result := answer{
		Summary: fmt.Sprintf("Proposed a guard for lesson %s. It does nothing until the user runs `rlhf guard enable %[1]s`.", entry.ID),
		Lessons: []card{newCard(mem, entry.Lesson)},
	}
	result.Notes, _ = notes([]lesson.Lesson{entry.Lesson})
	return result, nil
}
