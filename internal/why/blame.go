package why

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
	"rlhf/internal/words"
)

// Complaint says which recall did not help. With no Lesson it is the last one.
type Complaint struct {
	Lesson string
	// Request or Trial is the occasion, in place of that of the lesson's last recall.
	Request string
	Trial   *Trial
	Question
}

// Blame is a lesson on one occasion.
type Blame struct {
	Lesson   string
	Occasion lesson.Occasion
	// When completes "when …".
	When string
}

// Blame finds the recall that a complaint is about. It never guesses between lessons.
func (e Explainer) Blame(c Complaint) (Blame, error) {
	var l lesson.Lesson
	if c.Lesson != "" {
		var err error
		if _, l, err = e.Memory.Find(c.Lesson); err != nil {
			return Blame{}, err
		}
	} else if c.ByAgent || c.Trial != nil {
		return Blame{}, errors.New("name the lesson that did not help; `rlhf why` shows the ids")
	}
	if c.Trial != nil {
		l.Marks = nil
		by, met := e.ran(*c.Trial).Match(l)
		if !met {
			return Blame{}, fmt.Errorf("that call is no cue of lesson %s; `rlhf why %[1]s` lists its cues", l.ID)
		}
		return Blame{l.ID, by.Occasion(), occasionOf(by.Occasion())}, nil
	}
	if c.Request != "" {
		return Blame{l.ID, lesson.RequestOccasion(english.Read(c.Request).Typed), "you say “" + trace.Excerpt(c.Request) + "”"}, nil
	}
	moments, err := trace.Read(e.Memory.Project, e.Memory.Now())
	if err != nil {
		return Blame{}, err
	}
	m, steps := lastRecalled(slices.DeleteFunc(moments, func(m trace.Moment) bool { return m.Asking || !c.admits(m) }), l.ID)
	switch {
	case len(steps) == 0:
		return Blame{}, errors.New("no such recall is on record from the last week\nname the request that a lesson should stay away from: rlhf why --unhelpful ID 'WORDS'")
	case len(steps) > 1 && l.ID == "":
		return Blame{}, e.whichOf(steps)
	}
	return Blame{steps[0].Lesson, steps[0].Occasion, markedOccasion(steps[0].Occasion, []trace.Moment{m})}, nil
}

func (e Explainer) whichOf(steps []trace.Step) error {
	lines := []string{fmt.Sprintf("%d lessons were recalled together; say which did not help:", len(steps))}
	for _, step := range steps {
		lines = append(lines, fmt.Sprintf("  rlhf why --unhelpful %s  # %s", step.Lesson, words.Clip(words.OneLine(e.lesson(step.Lesson).Text), 70)))
	}
	return errors.New(strings.Join(lines, "\n"))
}

// lastRecalled finds the latest recall of a lesson, or with no id that of any.
func lastRecalled(moments []trace.Moment, id string) (trace.Moment, []trace.Step) {
	for _, m := range moments {
		steps := slices.DeleteFunc(slices.Clone(m.Steps), func(s trace.Step) bool { return s.What != trace.Recalled || id != "" && s.Lesson != id })
		if len(steps) > 0 {
			return m, steps
		}
	}
	return trace.Moment{}, nil
}
