package proposal

import (
	"path"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// checkSupport holds back what goes beyond the quoted messages: a real quote
// may be beside the point.
func (c *checker) checkSupport(d *draft) {
	said := d.evidence.said()
	if strange := foreign(d.Lesson, said, c.mem.Project.Worktree); strange != "" {
		d.wait("it holds %s, which you did not type", strange)
	}
	said = withoutSkillCalls(said)
	spoken := topicOf(said)
	d.replaced = slices.DeleteFunc(d.replaced, func(t target) bool { return !t.droppable() })
	for _, t := range d.replaced {
		if t.Status == lesson.Pending {
			continue
		}
		if subject(t.Lesson).shared(topicOf(withoutOtherFiles(said, t.Lesson))) == 0 && !namesID(said, t.ID) {
			d.wait("it drops “%s”, of which the quoted words say nothing", words.Clip(t.Text, 60))
		}
		if m := english.Verbatim(said); t.Enforced() && compile.ForOnce(m) && compile.Lifts(m, *t.Guard) {
			d.wait("it drops “%s”, to which you only made an exception", words.Clip(t.Text, 60))
		}
		d.protect(t)
	}
	own := d.Lesson
	if own.Quotes = nil; d.same != nil && !d.Rewords {
		// A repeat is judged by the lesson that it would change, whatever its own text says.
		own.Text, own.Quotes = d.same.Text, d.same.Quotes
	}
	changesGuard := d.Guard != nil && d.same != nil && d.same.Guard != nil && !d.Rewords
	switch {
	case d.Everywhere && topicOf(own.Text).shared(spoken) == 0 && (own.Guard == nil || subject(own).shared(spoken) == 0):
		d.wait("it would hold in all your projects, and the quoted words say nothing of it")
	case changesGuard && subject(d.same.Lesson).shared(spoken) == 0:
		d.wait("it changes the guard of “%s”, of which the quoted words say nothing", words.Clip(d.same.Text, 60))
	case d.Guard != nil && d.Guard.State == lesson.GuardOn && subject(own).shared(topicOf(said, d.evidence.answered())) == 0 && comparable(own.Text, said):
		d.wait("it would stop calls, and the quoted words say nothing of them")
	case d.Guard != nil && d.Guard.State == lesson.GuardOn && compile.ReadRequest(english.Verbatim(strings.Join(d.evidence.sentences, " "))).RunsInto(*d.Guard, c.mem.Project.Worktree):
		d.wait("it would stop what the quoted words ask for")
	}
}

// withoutOtherFiles drops the file names that a lesson does not name: yarn.lock says nothing of yarn.
func withoutOtherFiles(said string, l lesson.Lesson) string {
	named := words.Fold(l.Text + " " + strings.Join(l.Quotes, " "))
	if l.Guard != nil && slices.ContainsFunc(l.Guard.Checks, func(check lesson.Check) bool { return len(check.Paths) > 0 }) {
		return said
	}
	return strings.Join(slices.DeleteFunc(strings.Fields(words.Fold(said)), func(word string) bool {
		word = strings.Trim(word, ".,;:!?()`\"'")
		return path.Ext(word) != "" && !strings.ContainsFunc(word, words.Unspaced) && !strings.Contains(named, word)
	}), " ")
}

// comparable reports whether two texts could share a word at all.
func comparable(a, b string) bool {
	return strings.ContainsFunc(a, words.Unspaced) == strings.ContainsFunc(b, words.Unspaced)
}

// protect leaves it to the user to retire a lesson that they kept or pinned.
func (d *draft) protect(t target) {
	if t.Pinned || lesson.WasKept(t.history) {
		d.wait("it drops “%s”, which you chose to keep", words.Clip(t.Text, 60))
	}
}

// fromUpkeep lets a reflection tidy, with no quotes, what the user has not
// decided: add cues, offer a guard, merge duplicates and retire noise.
func (c *checker) fromUpkeep(d *draft) {
	d.Source, d.WordedBy, d.Counted, d.Everywhere, d.Within = lesson.FromUser, c.Author, true, false, nil
	d.Text = ""
	targets := slices.Clone(d.replaced)
	if d.same != nil {
		targets = append(targets, *d.same)
		if d.same.Guard == nil {
			c.takeGuard(d, lesson.GuardProposed)
		}
	}
	for _, t := range targets {
		if !slices.Contains(c.Shown, t.ID) || t.Status != lesson.Active || t.Offer != nil {
			d.result.Refused = "it has no quotes, and lesson " + t.ID + " is not one that this brief may tidy"
		}
	}
	for _, t := range d.replaced {
		d.protect(t)
		isNoise := t.WordedBy != lesson.ByAgent && t.WordedBy != lesson.ByReflection && t.Evidence == 1
		switch {
		case d.same == nil && (!isNoise || t.Reviewed || t.Enforced()):
			d.wait("nothing that you said takes it back")
		case d.same != nil && (t.Scope != d.same.Scope || !slices.Equal(t.Within, d.same.Within) || subject(t.Lesson).shared(subject(d.same.Lesson)) == 0):
			d.wait("the two may be different rules")
		case d.same != nil && t.Source == lesson.FromUser && d.same.Source != lesson.FromUser:
			d.wait("it gives up your own wording")
		}
	}
}
