package guard

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/disk"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
)

// MessageTrips reports whether the text of a commit or a pull request trips one
// of the guard's message checks, and says what in it does.
func MessageTrips(g lesson.Guard, kind lesson.MessageKind, message string) (why string, tripped bool) {
	for _, check := range g.Checks {
		if check.Kind != lesson.MessageCheck || check.In != "" && check.In != kind {
			continue
		}
		if lines := finder(check)(message); len(lines) > 0 {
			return "its message has `" + display(strings.Split(message, "\n")[lines[0]]) + "`", true
		}
	}
	return "", false
}

func validateMessage(check lesson.Check) error {
	switch {
	case strings.TrimSpace(check.Text) == "" && check.Pattern == "":
		return errors.New("a message check needs a text or a pattern to forbid, such as Co-Authored-By")
	case check.In != "" && check.In != lesson.InCommit && check.In != lesson.InPullRequest:
		return fmt.Errorf("unknown kind of message %q: use commit or pull_request", check.In)
	case check.Command != nil || len(check.Paths)+len(check.Except) > 0:
		return errors.New("a message check covers every commit and pull request: drop its command and paths")
	}
	return validateSought(check)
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
		kind := lesson.InPullRequest
		if run.Program == "git" {
			kind = lesson.InCommit
		}
		if why, tripped := MessageTrips(lesson.Guard{Checks: []lesson.Check{check}}, kind, strings.Join(paragraphs, "\n\n")); tripped {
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
