package capture

import (
	"slices"
	"strings"
	"time"

	"rlhf/internal/english/compile"
	"rlhf/internal/english/detect"
	"rlhf/internal/english/phrase"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// A withdrawal is what some words do to the lessons that they take back.
type withdrawal struct {
	// retracted lessons go out of use; suspended ones stay, with their guard off.
	retracted, suspended []string
}

// isIdle reports whether feedback is no more than words that take nothing back.
func (c *Capturer) isIdle(feedback lesson.Feedback) bool {
	if feedback.Signal != lesson.None || slices.ContainsFunc(feedback.Drafts, func(d lesson.Draft) bool { return d.Extent != lesson.TakenBack }) {
		return false
	}
	w, err := c.withdrawn(feedback)
	return err == nil && w.retracted == nil && w.suspended == nil
}

// For this long after a rule was said, "the jest thing" and "that rule" may mean it.
const freshFor, justNow = time.Hour, 10 * time.Minute

// withdrawn works out which lessons a message takes back. One that its words
// single out is retracted, and any other that they may mean is suspended.
func (c *Capturer) withdrawn(feedback lesson.Feedback) (w withdrawal, err error) {
	var doubtful []lesson.Lesson
	for _, r := range retractionsIn(feedback) {
		meant, err := c.meantBy(r, feedback)
		if err != nil {
			return w, err
		}
		if len(meant) == 1 && !meant[0].Pinned && singlesOut(r, meant[0], feedback) {
			w.retracted = lesson.Joined(w.retracted, []string{meant[0].ID})
		} else {
			doubtful = append(doubtful, meant...)
		}
	}
	for _, l := range doubtful {
		if l.Enforced() && !slices.Contains(w.retracted, l.ID) {
			w.suspended = lesson.Joined(w.suspended, []string{l.ID})
		}
	}
	return w, nil
}

func retractionsIn(feedback lesson.Feedback) (all []detect.Retraction) {
	if feedback.Via != lesson.ViaPrompt && feedback.Via != lesson.ViaRejection {
		return nil
	}
	for _, draft := range feedback.Drafts {
		read := detect.Choice
		if draft.Extent == lesson.TakenBack {
			read = detect.ReadRetraction
		}
		if r, ok := read(draft.Text); ok && draft.Extent != lesson.ThisSession {
			all = append(all, r)
		}
	}
	return all
}

func singlesOut(r detect.Retraction, l lesson.Lesson, feedback lesson.Feedback) bool {
	const oneThought = 20
	switch {
	case r.Latest:
		return isStatedIn(feedback.Turn.Request, l) && phrase.Read(feedback.Turn.Request).Len() <= oneThought
	case r.Vague:
		return feedback.At.Sub(l.LastSeen) < freshFor
	}
	return r.Sure
}

// meantBy returns the lessons in force that a retraction could be about.
func (c *Capturer) meantBy(r detect.Retraction, feedback lesson.Feedback) (meant []lesson.Lesson, err error) {
	for _, holder := range c.mem.Stores() {
		var found []lesson.Lesson
		switch {
		case r.Allows == "":
			found, err = c.named(holder, r, feedback)
		case holder == c.mem.Own || !r.Implied:
			// What one project uses says nothing of the user's others.
			found, err = c.forbidding(holder, compile.ReadGrant(r.Allows))
		}
		if err != nil {
			return nil, err
		}
		meant = append(meant, found...)
	}
	// Old words, from a transcript, take back nothing that was said since.
	return slices.DeleteFunc(meant, func(l lesson.Lesson) bool {
		return l.LastSeen.After(feedback.At) || l.Status == lesson.ForSession && l.Session != lesson.SessionHash(feedback.Session)
	}), nil
}

func (c *Capturer) forbidding(holder *memory.Store, allowed compile.Request) (found []lesson.Lesson, err error) {
	triggered, err := holder.Triggered(allowed.Triggers()...)
	for _, l := range triggered {
		if !allowed.RunsInto(*l.Guard, c.mem.Project.Worktree) {
			continue
		}
		if l, err = holder.Lesson(l.ID); err != nil {
			return nil, err
		}
		found = append(found, l)
	}
	return found, err
}

// named goes by a lesson's quotes and guard too, since a model may have worded its text.
func (c *Capturer) named(holder *memory.Store, r detect.Retraction, feedback lesson.Feedback) ([]lesson.Lesson, error) {
	query := strings.Join(r.Subject, " ")
	if r.Latest {
		query = feedback.Turn.Request
	}
	guarded, err := holder.Guarded()
	if err != nil {
		return nil, err
	}
	near, err := holder.NearInWords(query)
	near = slices.DeleteFunc(near, func(l lesson.Lesson) bool { return l.Guard != nil })
	return slices.DeleteFunc(append(guarded, near...), func(l lesson.Lesson) bool {
		switch {
		case r.Latest && (query == "" || phrase.Read(r.Text).Has("rule")) && feedback.At.Sub(l.LastSeen) < justNow:
			return false
		case r.Latest:
			return !isStatedIn(query, l)
		case r.GivesUp:
			return l.Guard == nil || !mentions(l.Guard.Instead, query)
		case l.Guard != nil:
			return !mentions(strings.Join(append([]string{l.Text, guard.Describe(*l.Guard), l.Guard.Instead}, l.Quotes...), " "), query)
		}
		return !mentions(strings.Join(append([]string{l.Text}, l.Quotes...), " "), query)
	}), err
}

func isStatedIn(message string, l lesson.Lesson) bool {
	return slices.ContainsFunc(append([]string{l.Text}, l.Quotes...), func(text string) bool { return strings.Contains(lesson.Canonical(message), lesson.Canonical(text)) })
}

func mentions(text, subject string) bool {
	known, wanted := words.Terms(text), words.Terms(subject)
	return len(wanted) > 0 && !slices.ContainsFunc(wanted, func(term string) bool { return !slices.Contains(known, term) })
}
