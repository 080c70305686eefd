package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Edit changes a lesson. One that then says the same as another is merged
// into it, which the returned Status and Successor show.
func (m *Memory) Edit(ctx context.Context, prefix string, edit lesson.Edit) (Entry, error) {
	holder, was, err := m.Find(prefix)
	if err != nil {
		return Entry{}, err
	}
	if err := errors.Join(m.checkEdit(&edit), cleanParticulars(&edit), checkQuotes(edit.Quotes, was.Quotes)); err != nil {
		return Entry{}, err
	}
	if holder == m.User && edit.Within != nil && len(*edit.Within) > 0 {
		return Entry{}, fmt.Errorf("lesson %s holds in every project, so it has no folders; teach this project a lesson of its own", was.ID)
	}
	return m.change(ctx, prefix, func(step *lifecycle.Step, in lifecycle.Ledger, id string) (lifecycle.Result, error) {
		return step.Edit(in, id, edit)
	})
}

func (m *Memory) checkEdit(edit *lesson.Edit) error {
	if edit.Text != nil {
		if err := CheckText(*edit.Text); err != nil {
			return err
		}
		text := words.OneLine(redact.Text(*edit.Text))
		edit.Text = &text
	}
	if edit.Tags != nil {
		edit.Tags = lesson.Replacing(SafeTags(*edit.Tags))
	}
	return errors.Join(
		CheckChoice("type", edit.Type, lesson.Types),
		CheckChoice("severity", edit.Severity, lesson.Severities),
		CheckChoice("scene", edit.Scene, m.Scenes()),
	)
}

// cleanParticulars holds quotes, folders, cues and examples to a proposal's rules.
func cleanParticulars(edit *lesson.Edit) (err error) {
	clean := func(list []string) []string {
		list, fault := CleanList(list)
		err = errors.Join(err, fault)
		return list
	}
	if edit.Quotes != nil {
		edit.Quotes = lesson.Replacing(clean(*edit.Quotes))
	}
	if edit.Within != nil {
		folders, fault := guard.Folders(clean(*edit.Within))
		edit.Within, err = lesson.Replacing(folders), errors.Join(err, fault)
	}
	if edit.Cues != nil {
		edit.Cues = new(*edit.Cues)
		for _, list := range edit.Cues.Lists() {
			*list = clean(*list)
		}
	}
	for _, list := range []**[]lesson.Example{&edit.Stops, &edit.Passes} {
		if *list != nil {
			examples, fault := CleanExamples(**list)
			*list, err = &examples, errors.Join(err, fault)
		}
	}
	return err
}

// checkQuotes refuses a new quote of a word or two: a purge of its lesson would
// erase whatever else holds those words.
func checkQuotes(quotes *[]string, held []string) error {
	if quotes == nil {
		return nil
	}
	for _, quote := range *quotes {
		if len(words.Split(quote)) < 3 && len(words.Terms(quote)) < 3 && !slices.Contains(held, quote) {
			return fmt.Errorf("the quote %q is too short; give the whole sentence, of three words or more", quote)
		}
	}
	return nil
}

// CleanList returns quotes, folders or cues once each, on one line and with no secrets.
func CleanList(items []string) (clean []string, _ error) {
	if len(items) > lesson.MaxListed {
		return nil, fmt.Errorf("a list has %d items, and the limit is %d; keep the most telling", len(items), lesson.MaxListed)
	}
	for _, item := range items {
		if utf8.RuneCountInString(item) > lesson.MaxItemChars {
			return nil, fmt.Errorf("%q is over the limit of %d characters; shorten it", words.Clip(redact.Text(item), 40), lesson.MaxItemChars)
		}
		clean = append(clean, words.OneLine(redact.Text(item)))
	}
	return lesson.Joined(clean, nil), nil
}

// CleanExamples returns a guard's examples with no secrets.
func CleanExamples(given []lesson.Example) (clean []lesson.Example, _ error) {
	for _, example := range given {
		for _, field := range example.Fields() {
			if *field = redact.Text(*field); utf8.RuneCountInString(*field) > lesson.MaxItemChars {
				return nil, fmt.Errorf("an example is over the limit of %d characters; shorten it", lesson.MaxItemChars)
			}
		}
		clean = append(clean, example)
	}
	return clean, guard.ValidateExamples(lesson.Guard{Stops: clean})
}
