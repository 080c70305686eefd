package reflection

import (
	"encoding/json"
	"maps"
	"slices"
	"unicode/utf8"

	"rlhf/internal/learn/rules"
	"rlhf/internal/memory"
)

// packer cuts what waits into briefs, newest first, until its tokens run out.
type packer struct {
	mem     *memory.Memory
	schema  json.RawMessage
	waiting []message
	done    map[string]bool
	// tidier is the host that gets the briefs with no messages.
	tidier        string
	chars, tokens int
	// unread are the sections of the rules files that no model has seen.
	unread []rules.Excerpt
}

func (r *Reflection) packer() *packer {
	return &packer{
		mem: r.mem, schema: r.schema, waiting: slices.Clone(r.waiting), done: maps.Clone(r.cursor.done),
		unread: r.unread, tidier: r.tidier, chars: r.settings.BriefChars, tokens: r.settings.MaxTokens,
	}
}

// next returns nil when nothing is left, or nothing more fits.
func (p *packer) next() (*Brief, error) {
	if b, err := p.onMessages(); b != nil || err != nil {
		return b, err
	}
	return p.onRules()
}

func (p *packer) onMessages() (*Brief, error) {
	k, err := readKnown(p.mem)
	if err != nil {
		return nil, err
	}
	space := room{p.chars, p.tokens}
	if !space.take(withGuards(instructions) + lessonsHeading + messagesHeading) {
		return nil, nil
	}
	// Lessons get up to a quarter of the room, and whatever the messages leave.
	var kept room
	for _, e := range k.active[:min(len(k.active), maxRelated+maxUntidy)] {
		text := lessonLine(e.Lesson, true)
		kept = room{min(kept.chars+utf8.RuneCountInString(text), space.chars/4), min(kept.tokens+tokensIn(text), space.tokens/4)}
	}
	space = room{space.chars - kept.chars, space.tokens - kept.tokens}
	b := &Brief{Schema: p.schema}
	p.takeMessages(b, &space)
	space = room{space.chars + kept.chars, space.tokens + kept.tokens}
	lessons := p.chooseLessons(b, k, &space)
	if len(b.messages) == 0 && (len(b.untidy) == 0 || len(p.waiting) > 0) {
		return nil, nil
	}
	for _, id := range b.untidy {
		p.done[lessonKey(id)] = true
	}
	b.render(lessons)
	p.tokens -= tokensIn(b.Prompt)
	return b, nil
}

// takeMessages fills a brief with the newest messages of one host, so that
// they can go to the agent that they were typed to.
func (p *packer) takeMessages(b *Brief, space *room) {
	if b.host = p.tidier; len(p.waiting) > 0 {
		b.host = p.waiting[0].Host
	}
	sessions, full := map[string]bool{}, false
	p.waiting = slices.DeleteFunc(p.waiting, func(m message) bool {
		if full || m.Host != b.host {
			return false
		}
		text := m.line()
		if !sessions[m.Session] {
			text += sessionHeading(m.At)
		}
		if full = !space.take(text); !full {
			sessions[m.Session], b.messages = true, append(b.messages, m)
		}
		return !full
	})
}

// all returns the briefs as they are if none is answered before the next is made.
func (p *packer) all() (briefs []*Brief, _ error) {
	for {
		b, err := p.next()
		if b == nil {
			return briefs, err
		}
		briefs = append(briefs, b)
	}
}
