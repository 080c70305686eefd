package proposal

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Decode reads JSON, and names the field that has the wrong shape.
func Decode(data []byte, into any) error {
	err := json.Unmarshal(data, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%q cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Proposal."), wrong.Value)
	}
	return err
}

// Clean returns a proposal with its secrets removed and its parts spelled in
// one way, or says what is wrong with it. It reads no store.
func Clean(p lesson.Proposal, scenes []string) (_ lesson.Proposal, err error) {
	p.Replaces = ids(p.Replaces...)
	if p.SameAs != nil {
		if named := ids(*p.SameAs); len(named) == 1 {
			p.SameAs = &named[0]
		} else {
			p.SameAs = nil
		}
	}
	if p.Text = strings.TrimSpace(p.Text); p.Text != "" || p.SameAs == nil && len(p.Replaces) == 0 {
		err = memory.CheckText(p.Text)
	}
	if p.User && (p.Session || len(p.Within) > 0) {
		err = errors.New(`"user" means every project, so it cannot go with "session" or "within"`)
	}
	lists := []*[]string{&p.Quotes, &p.Replaces, &p.Within}
	if p.Cues != nil {
		p.Cues = new(*p.Cues)
		lists = append(lists, p.Cues.Lists()...)
	}
	for _, list := range lists {
		var fault error
		*list, fault = memory.CleanList(*list)
		err = cmp.Or(err, fault)
	}
	var folderErr, guardErr error
	p.Within, folderErr = guard.Folders(p.Within)
	p.Cues = p.Cues.With(nil)
	p.Guard, guardErr = cleanGuard(p.Guard)
	return p, cmp.Or(err, folderErr, guardErr, optionalChoice("type", p.Type, lesson.Types), optionalChoice("scene", p.Scene, scenes))
}

func optionalChoice[T ~string](what string, value T, choices []T) error {
	if value == "" {
		return nil
	}
	return memory.CheckChoice(what, &value, choices)
}

// ids drops the brackets that an id has in a note.
func ids(given ...string) (bare []string) {
	for _, id := range given {
		if id = strings.Trim(id, "[] \t\r\n"); id != "" {
			bare = append(bare, id)
		}
	}
	return bare
}

func cleanGuard(given *lesson.ProposedGuard) (*lesson.ProposedGuard, error) {
	// A model that must fill in every field writes an empty guard for none.
	if given == nil || len(given.Checks)+len(given.Stops) == 0 {
		return nil, nil
	}
	// What a store may keep for a later version is a mistake in a proposal.
	checks := slices.Clone(given.Checks)
	for i, check := range checks {
		if check.Foreign != "" {
			var err error
			if checks[i], err = lesson.DecodeCheck(check.Foreign); err != nil {
				return nil, fmt.Errorf("guard: check %d: %w; %s", i+1, err, howToMend(check.Foreign))
			}
		}
	}
	g, err := redact.Guard(lesson.Guard{Mode: given.Mode, Checks: checks, Instead: given.Instead, Stops: given.Stops, Passes: given.Passes})
	if err == nil {
		g, err = guard.Normalise(g)
	}
	if err != nil {
		return nil, fmt.Errorf("guard: %w", err)
	}
	clean := &lesson.ProposedGuard{Mode: given.Mode, Checks: g.Checks}
	clean.Instead = words.Clip(words.OneLine(g.Instead), lesson.MaxItemChars)
	if clean.Stops, err = memory.CleanExamples(g.Stops); err == nil {
		clean.Passes, err = memory.CleanExamples(g.Passes)
	}
	if err != nil {
		return nil, fmt.Errorf("guard: %w", err)
	}
	return clean, nil
}

// Refusal is the result of a proposal that Clean did not pass.
func Refusal(p lesson.Proposal, cause error) Result {
	return Result{Proposed: words.OneLine(redact.Text(p.Text)), Refused: cause.Error()}
}
