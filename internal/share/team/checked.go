package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Outgoing returns what leaves the machine of a lesson, unless that holds a secret.
func Outgoing(l lesson.Lesson) (Shared, error) {
	if err := redact.CheckShared(l.ID, From(l)); err != nil {
		return Shared{}, err
	}
	return From(l).Checked()
}

// Checked returns what arrived from outside as it will be shown and stored, or
// says why it cannot be a lesson. What cannot be seen is removed, so that the
// user accepts no more than they read.
func (s Shared) Checked() (Shared, error) {
	s.Text, s.Scene = visible(s.Text), visible(s.Scene)
	s.Tags = slices.Clone(s.Tags)
	for i, tag := range s.Tags {
		s.Tags[i] = visible(tag)
	}
	switch {
	case s.ID == "" || len(s.ID) > 40 || strings.Trim(s.ID, "0123456789abcdefghijklmnopqrstuvwxyz-_") != "":
		return s, fmt.Errorf("the id %q must be 1 to 40 lower-case letters, digits or dashes", words.Clip(s.ID, 50))
	case s.Text == "":
		return s, errors.New("the text is empty")
	case utf8.RuneCountInString(s.Text) > lesson.MaxLessonChars:
		return s, fmt.Errorf("the text is over the limit of %d characters", lesson.MaxLessonChars)
	case s.Type != "" && !slices.Contains(lesson.Types, s.Type):
		return s, fmt.Errorf("the type %q is not one of %v", s.Type, lesson.Types)
	case s.Severity != "" && !slices.Contains(lesson.Severities, s.Severity):
		return s, fmt.Errorf("the severity %q is not one of %v", s.Severity, lesson.Severities)
	}
	var withinErr, cuesErr, guardErr error
	s.Within, withinErr = checkedFolders(s.Within)
	s.Cues, cuesErr = checkedCues(s.Cues)
	s.Guard, guardErr = checkedGuard(s.Guard)
	return s, cmp.Or(withinErr, cuesErr, guardErr)
}

func checkedGuard(given *lesson.Guard) (*lesson.Guard, error) {
	if given == nil {
		return nil, nil
	}
	g := *given
	g.State, g.Mode, g.Instead, g.ByHand = cmp.Or(g.State, lesson.GuardOn), cmp.Or(g.Mode, lesson.Deny), visible(g.Instead), false
	g.Checks = slices.Clone(g.Checks)
	for i, check := range g.Checks {
		g.Checks[i].Instead = visible(check.Instead)
	}
	var withinErr, stopsErr, passesErr error
	g.Within, withinErr = checkedFolders(g.Within)
	g.Stops, stopsErr = checkedExamples(g.Stops)
	g.Passes, passesErr = checkedExamples(g.Passes)
	g, err := guard.Normalise(g)
	return &g, cmp.Or(withinErr, stopsErr, passesErr, err)
}

func checkedFolders(given []string) ([]string, error) {
	folders, err := checkedList("folders", given)
	if err != nil {
		return nil, err
	}
	return guard.Folders(folders)
}

func checkedCues(given *lesson.Cues) (_ *lesson.Cues, err error) {
	if given == nil {
		return nil, nil
	}
	cues := *given
	for _, list := range cues.Lists() {
		if *list, err = checkedList("cues of one kind", *list); err != nil {
			return nil, err
		}
	}
	return cues.With(nil), nil
}

func checkedList(what string, given []string) (items []string, _ error) {
	if len(given) > lesson.MaxListed {
		return nil, fmt.Errorf("%d %s are over the limit of %d", len(given), what, lesson.MaxListed)
	}
	for _, item := range given {
		if item = visible(item); utf8.RuneCountInString(item) > lesson.MaxLessonChars {
			return nil, fmt.Errorf("one of the %s is over the limit of %d characters", what, lesson.MaxLessonChars)
		}
		items = append(items, item)
	}
	return lesson.Joined(items, nil), nil
}

func checkedExamples(given []lesson.Example) (examples []lesson.Example, _ error) {
	for _, example := range given {
		for _, field := range example.Fields() {
			if *field = visibleLines(*field); utf8.RuneCountInString(*field) > lesson.MaxLessonChars {
				return nil, fmt.Errorf("an example is over the limit of %d characters", lesson.MaxLessonChars)
			}
		}
		examples = append(examples, example)
	}
	return examples, nil
}

func visible(text string) string { return words.OneLine(redact.Text(strings.Map(unlessHidden, text))) }

// visibleLines keeps line breaks and tabs, which mean something in a script.
func visibleLines(text string) string {
	return redact.Text(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return unlessHidden(r)
	}, text))
}

// unlessHidden drops tag characters, direction overrides and the like; joiners belong to some scripts.
func unlessHidden(r rune) rune {
	if r >= 0xE0000 && r <= 0xE01EF || r >= 0x202A && r <= 0x202E || r >= 0x2060 && r <= 0x2069 || r == 0x200B || r == 0xFEFF {
		return -1
	}
	return r
}
