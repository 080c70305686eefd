package proposal

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/english/detect"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// checker decides what each of one proposer's proposals may do.
type checker struct {
	mem *memory.Memory
	Proposer
	speeches []speech
	// claimed holds the lessons that an earlier proposal has taken for its own.
	claimed map[string]bool
}

// target is a stored lesson that a proposal names.
type target struct {
	memory.Entry
	history []lesson.Event
}

// droppable reports whether the lesson is in use, or waits to be.
func (t target) droppable() bool { return t.InForce() || t.Status == lesson.Pending }

// draft is one proposal on its way to the memory.
type draft struct {
	memory.Proposal
	given    lesson.Proposal
	evidence evidence
	same     *target
	replaced []target
	result   *Result
}

func (c *checker) check(p lesson.Proposal, result *Result) (memory.Proposal, error) {
	d := &draft{given: p, result: result}
	d.Text, d.Type, d.Scene, d.Tags, d.Within, d.Cues = p.Text, p.Type, p.Scene, p.Tags, p.Within, p.Cues
	d.Everywhere, d.Pinned, d.Feedback = p.User, c.Pinned, c.Feedback
	err := c.resolve(d)
	// Nobody can mend a reflection, and one wrong id must not cost its other lessons.
	if c.Author == lesson.ByReflection && (errors.Is(err, lesson.ErrNotFound) || errors.Is(err, store.ErrAmbiguous)) {
		result.Refused, err = err.Error(), nil
	}
	if err != nil || result.Refused != "" {
		return d.Proposal, err
	}
	// The hook may have been first, and then there is nothing to prove or approve.
	if d.Text == "" && d.same == nil && !slices.ContainsFunc(d.replaced, target.droppable) {
		d.finish()
		return d.Proposal, nil
	}
	var fault string
	d.evidence, fault = verify(p.Quotes, c.quotable(d))
	switch {
	case c.Author == "":
		c.fromPerson(d)
	case fault == "":
		err = c.fromQuotes(d)
	case c.Author == lesson.ByAgent:
		c.fromAgent(d, fault)
	case len(p.Quotes) == 0 && (d.same != nil || d.Text == ""):
		c.fromUpkeep(d)
	default:
		result.Refused = fault
	}
	if c.Doubt != "" {
		d.wait("%s", c.Doubt)
	}
	if p.Sure != nil && !*p.Sure {
		d.wait("it may not be meant to last")
	}
	if p.Session {
		c.limitToSession(d)
	}
	d.finish()
	return d.Proposal, err
}

// resolve looks up the lessons that a proposal names.
func (c *checker) resolve(d *draft) error {
	if d.given.SameAs != nil {
		same, err := c.lookup(*d.given.SameAs)
		if err != nil {
			return err
		}
		d.same = &same
	}
	for _, id := range d.given.Replaces {
		t, err := c.lookup(id)
		if err != nil {
			return err
		}
		if d.same == nil || d.same.ID != t.ID {
			d.replaced = append(d.replaced, t)
		}
	}
	return nil
}

// lookup follows a lesson to the one that it has become part of.
func (c *checker) lookup(id string) (t target, err error) {
	const longestChain = 100
	for range longestChain {
		if t.Entry, t.history, err = c.mem.Lookup(id); err != nil || t.Status != lesson.Merged && t.Status != lesson.Approved || t.Successor == "" {
			break
		}
		id = t.Successor
	}
	return t, err
}

// quotable adds to the messages the lesson that a reflection wants to guard,
// if that is in the user's own words.
func (c *checker) quotable(d *draft) []speech {
	if len(d.given.Quotes) == 0 {
		return nil
	}
	for _, message := range c.Messages[len(c.speeches):] {
		c.speeches = append(c.speeches, speechOf(message))
	}
	if l := d.same; l != nil && l.Source == lesson.FromUser && l.Status == lesson.Active && d.Text == "" && len(d.replaced) == 0 && slices.Contains(c.Shown, l.ID) {
		return append([]speech{speechOf(lesson.Feedback{Text: l.Text, At: l.LastSeen})}, c.speeches...)
	}
	return c.speeches
}

func (c *checker) fromPerson(d *draft) {
	d.Source, d.Quotes = lesson.FromUser, d.given.Quotes
	if len(d.evidence.sentences) > 0 {
		d.Quotes = d.evidence.sentences
	}
	c.takeGuard(d, lesson.GuardOn)
}

// fromAgent makes it the agent's own lesson, which replaces nothing of the user's and enforces nothing.
func (c *checker) fromAgent(d *draft, fault string) {
	d.Source, d.result.own = lesson.FromAgent, true
	if len(d.given.Quotes) > 0 || d.given.Guard != nil || len(d.replaced) > 0 {
		d.result.Unverified = fault
	}
	d.Everywhere = false
	d.replaced = slices.DeleteFunc(d.replaced, func(t target) bool { return lifecycle.VouchedFor(t.Lesson) })
	if d.same != nil && (!d.same.InForce() || d.Text == "" && len(d.replaced) > 0 && lifecycle.VouchedFor(d.same.Lesson)) {
		d.same = nil
	}
	if d.Text == "" && d.same == nil && len(d.replaced) == 0 {
		d.result.Refused = "only the user's words can change their lessons, and " + fault
	}
	c.takeGuard(d, lesson.GuardProposed)
}

// fromQuotes gives it the user's authority, as far as the quoted messages go.
func (c *checker) fromQuotes(d *draft) error {
	d.Source, d.WordedBy, d.Standing, d.Compared = lesson.FromUser, c.Author, true, c.Shown
	d.Quotes, d.Feedback = d.evidence.sentences, nil
	for _, message := range d.evidence.messages {
		record, logged, err := c.mem.Own.Feedback(message.ID)
		if err != nil {
			return err
		}
		if logged && record.Machine {
			d.result.Refused = "the user has said that those words were not feedback"
		}
		if d.FirstSeen, d.LastSeen = cmp.Or(d.FirstSeen, message.At), message.At; message.ID != "" {
			message.Signal = detect.Classify(english.Read(message.Text), message.Turn, nil).Signal
			d.Messages, d.Feedback = append(d.Messages, message.Feedback), append(d.Feedback, message.ID)
		}
	}
	if d.Evidence, d.Counted = len(d.Messages), len(d.Messages) == 0; d.Counted {
		d.Quotes = nil
	}
	if c.takeGuard(d, lesson.GuardOn); d.Guard == nil && d.same == nil {
		d.Guard = agreedGuard(d)
	}
	if err := cmp.Or(c.matchOwnMessage(d), c.letLaterWin(d)); err != nil {
		return err
	}
	c.checkSupport(d)
	return nil
}

// takeGuard gives the draft its guard, which waits unless it proves itself.
func (c *checker) takeGuard(d *draft, state lesson.GuardState) {
	given := d.given.Guard
	if given == nil {
		return
	}
	g := lesson.Guard{
		State: state, Mode: given.Mode, Checks: given.Checks, Instead: given.Instead,
		Within: d.Within, Stops: given.Stops, Passes: given.Passes, ByHand: true,
	}
	if d.same != nil && len(g.Within) == 0 {
		g.Within = d.same.Within
	}
	if d.same != nil && d.same.Guard != nil {
		g.Mode = cmp.Or(g.Mode, d.same.Guard.Mode)
	}
	g.Mode = cmp.Or(g.Mode, lesson.Deny)
	d.result.Failures = guard.Prove(g, c.mem.Project.Worktree)
	onCalls := slices.ContainsFunc(g.Checks, func(check lesson.Check) bool { return check.Kind != lesson.StopCheck })
	if c.Author != "" && onCalls && len(g.Stops) == 0 {
		d.result.Failures = append(d.result.Failures, `it has no example in "stops"`)
	}
	if len(d.result.Failures) > 0 {
		g.State = lesson.GuardProposed
	}
	d.Guard = &g
}

// agreedGuard serves a model that gave no guard: it is the one that the user's
// sentences and the model's wording both compile to, if they do.
func agreedGuard(d *draft) *lesson.Guard {
	worded := compile.Guard(compile.Input{Text: d.Text})
	if worded == nil || worded.State != lesson.GuardOn || len(d.Within) > 0 {
		return nil
	}
	said := compile.Guard(compile.Input{Text: strings.Join(d.Quotes, " ")})
	if said == nil || !reflect.DeepEqual(said.Checks, worded.Checks) {
		return nil
	}
	return worded
}

func (c *checker) limitToSession(d *draft) {
	messages := c.Messages
	if len(d.Messages) > 0 {
		messages = d.Messages
	}
	if len(messages) == 0 {
		d.result.Refused = `"session" needs a current session, and this project has none`
		return
	}
	d.Session = lesson.SessionHash(messages[len(messages)-1].Session)
}

// wait keeps the draft from any effect until the user approves it. The first reason stands.
func (d *draft) wait(format string, args ...any) {
	if d.Request == nil {
		d.Request = &lesson.Request{Why: fmt.Sprintf(format, args...)}
	}
}

// finish names the targets that are left, and words a request that has no text.
func (d *draft) finish() {
	var replaced []string
	for _, t := range d.replaced {
		d.Replaces, replaced = append(d.Replaces, t.ID), append(replaced, "“"+t.Text+"”")
	}
	if d.same != nil {
		d.SameAs = d.same.ID
	}
	if d.Request == nil {
		return
	}
	d.Request.SameAs, d.Request.Replaces, d.Request.Everywhere, d.Request.Retracts = d.SameAs, d.Replaces, d.Everywhere, d.Text == ""
	switch {
	case d.Text != "":
	case d.same == nil:
		d.Text = "Forget " + strings.Join(replaced, " and ")
	case len(replaced) > 0:
		d.Text = "Merge " + strings.Join(replaced, " and ") + " into “" + d.same.Text + "”"
	default:
		d.Text = "Add to “" + d.same.Text + "”"
	}
	d.Text = words.Clip(d.Text, lesson.MaxLessonChars)
}
