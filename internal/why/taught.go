package why

import (
	"cmp"
	"slices"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/why/trace"
)

// teaches reports whether some steps have the user's words change a lesson.
func teaches(steps []trace.Step, id string) bool {
	changes := []trace.What{trace.Learned, trace.Repeated, trace.Replaced, trace.Retracted, trace.Paused, trace.Waits}
	return slices.ContainsFunc(steps, func(s trace.Step) bool { return s.Lesson == id && slices.Contains(changes, s.What) })
}

// needless reports whether a step only says that a prompt did not bring what it has just taught.
func needless(m trace.Moment, step trace.Step) bool {
	return step.Occasion.Kind != "" && !step.What.Happened() && teaches(m.Steps, step.Lesson)
}

// addQuoted adds what a model has made of each prompt since its hook ran.
func (e Explainer) addQuoted(moments []trace.Moment) error {
	for _, holder := range e.Memory.Stores() {
		for i := range moments {
			if err := e.addQuotedIn(holder, &moments[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e Explainer) addQuotedIn(holder *memory.Store, m *trace.Moment) error {
	if m.Message == "" {
		return nil
	}
	citing, err := holder.Citing(m.Message)
	for _, l := range citing {
		if teaches(m.Steps, l.ID) || l.Status == lesson.Merged || l.Status == lesson.Approved {
			continue
		}
		history, historyErr := holder.History(l.ID)
		said, _, saidErr := e.Memory.Own.Feedback(m.Message)
		err = cmp.Or(err, historyErr, saidErr)
		// The trace lacks the words of a prompt that was silent at first.
		m.Text = cmp.Or(m.Text, trace.Excerpt(said.Text))
		m.Steps = slices.DeleteFunc(m.Steps, func(s trace.Step) bool { return s.What == trace.NoRule })
		m.Add(effect(m.Message, l, history), l.ID, "")
	}
	return err
}

// effect is what a message did to a lesson that cites it.
func effect(message string, l lesson.Lesson, history []lesson.Event) trace.What {
	did := func(op lesson.Op) bool {
		return slices.ContainsFunc(history, func(ev lesson.Event) bool { return ev.Op == op && slices.Contains(ev.Feedback, message) })
	}
	switch {
	case did(lesson.OpForgotten):
		return trace.Retracted
	case l.Request != nil:
		return trace.Waits
	case did(lesson.OpCreated):
		return trace.Learned
	}
	return trace.Repeated
}
