// Package rules enforces what a project's rules files say. The files stay the
// source: only what the user has accepted is stored, as lessons of the team store.
package rules

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/share/team"
)

// channel is the Offer.Channel of an accepted rule.
const channel = "rules files"

// State says what rlhf does about a rule.
type State string

// The states. A rule is Off once the user has declined it.
const (
	Enforced    State = "enforced"
	Waiting     State = "waiting"
	Uncheckable State = "uncheckable"
	Off         State = "off"
)

// Rule is one rule of a rules file.
type Rule struct {
	ID     string   `json:"id"`
	File   string   `json:"file"`
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	State  State    `json:"state"`
	Within []string `json:"within,omitempty"`
	ReadBy []string `json:"read_by"`
	// Guard is the one in force, or the one that waits.
	Guard *lesson.Guard `json:"guard"`
	// Kept is the earlier version, which is enforced until this one is accepted.
	Kept  *lesson.Lesson `json:"kept,omitempty"`
	Trial *Trial         `json:"trial,omitempty"`

	passage string
	offer   team.Shared
}

// Book is the rules files of one project.
type Book struct{ mem *memory.Memory }

// New touches nothing on disk.
func New(mem *memory.Memory) *Book { return &Book{mem} }

// passage is one of a rules file. Its id does not depend on where it stands.
type passage struct {
	rulesfile.Passage
	id     string
	source *rulesfile.Source
	readBy []string
}

// reading is the rules files as they are now.
type reading struct {
	rulesfile.Found
	nested   []string
	passages []*passage
	byID     map[string]*passage
}

func (b *Book) read(nested []string, rewrite func(path, text string) string) reading {
	r := reading{Found: rulesfile.Find(b.mem.Project.Checkout(), nested, rewrite), nested: nested, byID: map[string]*passage{}}
	for _, source := range r.Sources {
		for _, p := range source.Passages {
			id := lesson.IDFor(fmt.Sprint(channel, source.Within, lesson.Canonical(p.Text)), 0)
			if r.byID[id] == nil {
				r.byID[id] = &passage{Passage: p, id: id, source: source}
				r.passages = append(r.passages, r.byID[id])
			}
			r.byID[id].readBy = lesson.Joined(r.byID[id].readBy, source.ReadBy)
		}
	}
	return r
}

// search also looks for nested files, which a hook has no time for.
func (b *Book) search(ctx context.Context) reading {
	return b.read(rulesfile.NestedFolders(ctx, b.mem.Project.Checkout()), nil)
}

// held returns the rules that the user has decided on, by id.
func (b *Book) held() (map[string]lesson.Lesson, error) {
	held := map[string]lesson.Lesson{}
	if b.mem.Team == nil || !b.mem.Team.Readable() {
		return held, nil
	}
	lessons, err := b.mem.Team.Written()
	for _, l := range lessons {
		if l.Written != nil && l.Offer != nil {
			held[l.ID] = l
		}
	}
	return held, err
}

// List brings what is enforced into step with the files, and returns their rules.
func (b *Book) List(ctx context.Context) ([]Rule, error) {
	now := b.search(ctx)
	for _, name := range slices.Sorted(maps.Keys(now.Faults)) {
		b.mem.Warn("skipped the rules in %s: %v", name, now.Faults[name])
	}
	changed, _, err := b.follow(ctx, now, b.lastLook())
	if err != nil {
		return nil, err
	}
	held, err := b.held()
	if err != nil {
		return nil, err
	}
	all, answers := []Rule{}, b.answers()
	for _, p := range now.passages {
		rules := b.rulesOf(p, answers)
		for _, id := range slices.Sorted(maps.Keys(held)) {
			old := held[id]
			if listed := slices.ContainsFunc(rules, func(r Rule) bool { return r.ID == id }); listed || old.Status != lesson.Active || cmp.Or(changed[id], old.Written.Passage) != p.id {
				continue
			}
			// Each accepted version is shown beside a rule, so that it can be retired.
			free := slices.IndexFunc(rules, func(r Rule) bool { return r.Kept == nil })
			if free < 0 {
				free, rules = len(rules), append(rules, p.rule(len(rules), p.Text, nil))
			}
			rules[free].Kept = &old
		}
		for _, r := range rules {
			all = append(all, r.given(held[r.ID]))
		}
	}
	return all, nil
}

// rulesOf prefers what a model made of a passage to what the compiler does.
func (b *Book) rulesOf(p *passage, known answers) (rules []Rule) {
	for i, a := range known[p.id] {
		text := cmp.Or(a.Text, p.Text)
		if p.IsRule && len(known[p.id]) == 1 {
			text = p.Text
		}
		rules = append(rules, p.rule(i, text, a.Guard))
	}
	if len(rules) == 0 && p.IsRule {
		rules = append(rules, p.rule(0, p.Text, b.compiled(p)))
	}
	return rules
}

func (p *passage) rule(nth int, text string, g *lesson.Guard) Rule {
	offer := team.Shared{ID: p.id, Text: memory.Clean(lesson.Draft{Text: text}).Text, Guard: g}
	if nth > 0 {
		offer.ID = lesson.IDFor(p.id, nth)
	}
	if offer.Within, _ = guard.Folders(p.source.Within); g != nil { // a faulty header gives no guard
		offer.Within = g.Within
	}
	offer, err := offer.Checked()
	if err != nil {
		offer.Guard = nil
	}
	return Rule{ID: offer.ID, File: p.source.Name, Line: p.Line, Text: offer.Text, Within: offer.Within, ReadBy: p.readBy, passage: p.id, offer: offer}
}

// digest identifies what the user accepts, given the id.
func (r Rule) digest() string { return team.Shared{Guard: r.offer.Guard}.Digest() }

// given sets the state, from what the user has decided.
func (r Rule) given(held lesson.Lesson) Rule {
	if r.offer.Guard != nil {
		r.Guard = new(*r.offer.Guard)
		r.Guard.State = lesson.GuardProposed
	}
	switch {
	case held.Status == lesson.Forgotten, held.Status == lesson.Active && held.Guard != nil && held.Guard.State == lesson.GuardOff:
		r.State = Off
	case held.Enforced() && held.Offer.Digest != r.digest():
		r.State, r.Kept = Waiting, &held
	case r.Kept != nil:
		r.State = Waiting
	case held.Enforced():
		r.State, r.Guard = Enforced, held.Guard
	case r.Guard != nil:
		r.State = Waiting
	default:
		r.State = Uncheckable
	}
	return r
}

// Place is the rule's file and line.
func (r Rule) Place() string { return fmt.Sprintf("%s:%d", r.File, r.Line) }

// Pick finds rules by the start of their id, or by their Place.
func Pick(all []Rule, names []string) (picked []Rule, _ error) {
	for _, name := range names {
		found := slices.DeleteFunc(slices.Clone(all), func(r Rule) bool { return name == "" || r.Place() != name && !strings.HasPrefix(r.ID, name) })
		if len(found) == 0 {
			return nil, fmt.Errorf("no rule is %q\nrun `rlhf rules` to see the ids", name)
		}
		if len(found) > 1 && found[0].Place() != name {
			return nil, fmt.Errorf("several rules start with %q, such as %s and %s\ngive more of the id", name, found[0].ID, found[1].ID)
		}
		picked = append(picked, found...)
	}
	return picked, nil
}
