package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// cueFlags are the changes to a lesson's cues.
type cueFlags struct {
	add    lesson.Cues
	remove []string
	clear  bool
}

func (f *cueFlags) addTo(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringArrayVar(&f.add.Requests, "cue-request", nil, "add a sample request: prompts like `TEXT` bring the lesson (repeatable)")
	set.StringArrayVar(&f.add.Paths, "cue-path", nil, "add a file or `PATTERN` that brings it (repeatable)")
	set.StringArrayVar(&f.add.Commands, "cue-command", nil, "add a `COMMAND` that brings it (repeatable)")
	set.StringArrayVar(&f.add.Errors, "cue-error", nil, "add the `TEXT` of an error that brings it (repeatable)")
	set.StringArrayVar(&f.remove, "remove-cue", nil, "remove the cue `TEXT`, of any kind (repeatable)")
	set.BoolVar(&f.clear, "clear-cues", false, "remove all its cues, before any are added")
}

func (f *cueFlags) given() bool {
	return f.clear || len(f.remove) > 0 || slices.ContainsFunc(f.add.Lists(), func(list *[]string) bool { return len(*list) > 0 })
}

// applyTo returns the cues that result. It cuts no list short: the edit refuses one that is too long.
func (f *cueFlags) applyTo(l lesson.Lesson) (*lesson.Cues, error) {
	cues := l.Cues.With(nil)
	if cues == nil {
		cues = &lesson.Cues{}
	}
	for _, text := range f.remove {
		found := false
		for _, list := range cues.Lists() {
			if i := slices.Index(*list, words.OneLine(text)); i >= 0 {
				*list, found = slices.Delete(*list, i, i+1), true
			}
		}
		if !found {
			return nil, fmt.Errorf("lesson %s has no cue %q; `rlhf show %[1]s` lists its cues", l.ID, text)
		}
	}
	if f.clear {
		cues = &lesson.Cues{}
	}
	for i, list := range cues.Lists() {
		for _, text := range *f.add.Lists()[i] {
			if text = words.OneLine(text); text == "" {
				return nil, errors.New("a cue is empty; give its text, or remove cues with --remove-cue or --clear-cues")
			}
			if !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		}
	}
	return cues, nil
}
