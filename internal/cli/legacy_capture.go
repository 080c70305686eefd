package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/jsonl"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/store/record"
	"rlhf/internal/words"
)

// capture records args: a word for a signal, then the text.
func (l *legacyCLI) capture(cmd *cobra.Command, args []string, mem *app.App) error {
	signal, ok := record.ParseSignal(args[0])
	if !ok {
		return fmt.Errorf("unknown signal %q: use up or down", args[0])
	}
	feedback := lesson.Feedback{Signal: signal, Source: source(), Labels: lesson.Labels{Tags: l.tags}}
	feedback.Text, feedback.Cut = record.Unwrap(strings.Join(args[1:], " "))
	all, err := mem.Capturer.Record(cmd.Context(), feedback)
	if err != nil {
		return err
	}
	f := all[0].Feedback
	return l.print(f, "✅ Feedback captured: %s\n   Type: %s\n   Domain: %s\n   Tags: %s\n", f.ID, f.Signal, f.Domain, strings.Join(f.Tags, ", "))
}

func (l *legacyCLI) addFromStdin(cmd *cobra.Command, _ []string, mem *app.App) error {
	signal, ok := record.ParseSignal(l.feedbackType)
	if !ok {
		return errors.New("--add-feedback needs --feedback-type positive or --feedback-type negative")
	}
	content, err := l.readContent()
	if err != nil {
		return err
	}
	feedback := lesson.Feedback{Signal: signal, Source: source()}
	feedback.Text, feedback.Cut = record.Unwrap(l.feedbackContext)
	if content, _ = record.Unwrap(content); feedback.Text == "" {
		feedback.Text = content
	} else {
		feedback.Turn.Said = words.Clip(redact.Text(content), lesson.MaxFeedbackChars)
	}
	all, err := mem.Capturer.Record(cmd.Context(), feedback)
	if err != nil {
		return err
	}
	return l.print(all[0].Feedback, "Added %s feedback: %s\n", signal, all[0].Feedback.ID)
}

func (l *legacyCLI) readContent() (string, error) {
	var content []byte
	var err error
	if !isTerminal(l.In) {
		content, err = io.ReadAll(io.LimitReader(words.Decode(l.In), lesson.MaxLineBytes+1))
	}
	switch {
	case len(content) > lesson.MaxLineBytes:
		return "", fmt.Errorf("stdin is %w", jsonl.ErrTooLong)
	case err == nil && strings.TrimSpace(string(content)) == "":
		return "", errors.New("--add-feedback needs text on stdin: echo TEXT | rlhf --add-feedback --feedback-type negative")
	}
	return string(content), err
}

// process serves both "process" and "consolidate": the views follow the log in
// any case, so they differ only in what they print.
func (l *legacyCLI) process(cmd *cobra.Command, args []string) error {
	lessonFiles := func(mem *app.App) ([]string, error) { return mem.Legacy.LessonFiles() }
	return peekThenUse(cmd.Context(), l, lessonFiles, func(before []string, mem *app.App) error {
		if err := mem.Tidy(cmd.Context(), app.Thorough); err != nil {
			return err
		}
		after, err := mem.Legacy.LessonFiles()
		if err != nil {
			return err
		}
		created, text := []string{}, ""
		markdown := filepath.Join(mem.Own.Dir(), oldfile.MarkdownFile)
		for _, path := range after {
			if _, existed := slices.BinarySearch(before, path); !existed {
				created, text = append(created, path), text+"Created lesson: "+path+"\n"
			}
		}
		text += fmt.Sprintf("Created %d new lessons\n", len(created))
		if args[0] == "consolidate" {
			text = ""
		}
		if len(created) > 0 || args[0] == "consolidate" && mem.ActiveLessons() > 0 {
			text += "Consolidated lessons: " + markdown + "\n"
		}
		return l.print(map[string]any{"created": created, "markdown": markdown}, "%s", text)
	})
}
