package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

// MessageTrips reports whether the text of a commit or a pull request trips one
// of the guard's message checks, and says what in it does.
func MessageTrips(g lesson.Guard, message string) (why string, tripped bool) {
	for _, check := range g.Checks {
		if check.Kind != lesson.MessageCheck {
			continue
		}
		if found, ok := findInMessage(check, message); ok {
			return "its message has `" + display(found) + "`", true
		}
	}
	return "", false
}

func findInMessage(check lesson.Check, message string) (found string, ok bool) {
	expression, err := messageExpression(check)
	if err != nil {
		return "", false
	}
	at := expression.FindStringIndex(message)
	if at == nil {
		return "", false
	}
	return message[at[0]:at[1]], true
}

func messageExpression(check lesson.Check) (*regexp.Regexp, error) {
	pattern, flags := check.Pattern, "(?m)"
	if check.IgnoreCase {
		flags = "(?mi)"
	}
	if text := strings.TrimSpace(check.Text); pattern == "" && text != "" {
		pattern = wordEdge(text[0]) + strings.Join(mapped(strings.Fields(text), regexp.QuoteMeta), `\s+`) + wordEdge(text[len(text)-1])
	}
	return regexp.Compile(flags + pattern)
}

func wordEdge(end byte) string {
	if end == '_' || '0' <= end && end <= '9' || 'a' <= end|0x20 && end|0x20 <= 'z' {
		return `\b`
	}
	return ""
}

func validateMessage(check lesson.Check) error {
	switch {
	case (strings.TrimSpace(check.Text) == "") == (check.Pattern == ""):
		return errors.New("a message check needs either a text or a pattern to forbid, such as Co-Authored-By")
	case check.Command != nil || len(check.Paths)+len(check.Except) > 0:
		return errors.New("a message check covers every commit and pull request: drop its command and paths")
	}
	expression, err := messageExpression(check)
	if err != nil {
		return fmt.Errorf("%q is not an RE2 pattern: %w", check.Pattern, err)
	}
	if expression.MatchString("") && expression.MatchString("x") {
		return fmt.Errorf("the pattern %q matches every message: make it narrower", check.Pattern)
	}
	return nil
}

func (a *Analysis) forbiddenMessage(check lesson.Check) string {
	for i, run := range a.runs {
		paragraphs, file := run.Message()
		if file != "" {
			paragraphs = append(paragraphs, a.messageFile(i, file))
		}
		if len(paragraphs) == 0 || run.DryRun() || !a.concerns(run) {
			continue
		}
		if why, tripped := MessageTrips(lesson.Guard{Checks: []lesson.Check{check}}, strings.Join(paragraphs, "\n\n")); tripped {
			return why
		}
	}
	return ""
}

// messageFile returns what a file will hold when the run at index i reads it.
func (a *Analysis) messageFile(i int, name string) (text string) {
	run := a.runs[i]
	if name == "-" || name == "/dev/stdin" {
		return run.Stdin
	}
	dir := workingDir(run)
	if dir == "" || strings.Contains(name, shell.Unknown) {
		return ""
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(dir, name)
	}
	name = resolveLinks(name)
	for _, f := range slices.Backward(a.files) {
		if f.Step <= i && f.Access != lesson.Read && resolveLinks(f.Path) == name {
			if text = f.Added + text; f.Whole || f.Access == lesson.Delete {
				return text
			}
		}
	}
	held, _ := disk.ReadSettings(name) // what is no small, plain file is left unread
	return string(held) + text
}
