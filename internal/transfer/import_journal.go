package transfer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store/erase"
	"rlhf/internal/transfer/backup"
)

// journalMerge sets a backup's events against those that the store had before.
type journalMerge struct {
	merge
	// events holds eventKeys and damaged lines, and cited holds citationKeys.
	events, cited lineSet
	// decided is when each aspect of a lesson last changed, in Unix milliseconds.
	decided map[decision]int64
}

type decision struct{ lesson, aspect string }

// anyAspect is touched by every event.
const anyAspect = "any"

// aspectOf names what an operation decides. What only adds up has no aspect.
func aspectOf(op lesson.Op) string {
	switch op {
	case lesson.OpCreated, lesson.OpForgotten, lesson.OpRestored, lesson.OpSuperseded, lesson.OpMerged, lesson.OpPromoted:
		return "status"
	case lesson.OpPinned, lesson.OpUnpinned:
		return "pin"
	case lesson.OpGuarded:
		return "guard"
	case lesson.OpEdited, lesson.OpReverted:
		return "wording"
	case lesson.OpArchived, lesson.OpProven:
		return anyAspect
	}
	return ""
}

// eventKey leaves out what a purge or an earlier merge may have changed.
func eventKey(ev lesson.Event) []byte {
	if ev.Op == lesson.OpCreated {
		ev.Op = lesson.OpReinforced
	}
	return fmt.Appendln(nil, ev.Op, ev.ID, ev.At.UnixMilli())
}

// citationKeys name what a statement was made from. Two stores that learned
// from the same record have the same key, but at different times.
func citationKeys(ev lesson.Event) (keys [][]byte) {
	if ev.Op != lesson.OpCreated && ev.Op != lesson.OpReinforced {
		return nil
	}
	for _, from := range append([]string{ev.Origin}, ev.Feedback...) {
		if from != "" {
			keys = append(keys, []byte(ev.ID+" "+from))
		}
	}
	return keys
}

func parseEvent(line []byte) (ev lesson.Event, ok bool) {
	err := json.Unmarshal(line, &ev)
	return ev, err == nil && ev.ID != ""
}

func (m journalMerge) note(line []byte) {
	ev, ok := parseEvent(jsonl.Trim(line))
	if !ok {
		m.events.add(backup.Redact(backup.Journal, line))
		return
	}
	m.events.add(eventKey(ev))
	for _, key := range citationKeys(ev) {
		m.cited.add(key)
	}
	for _, key := range []decision{{ev.ID, aspectOf(ev.Op)}, {ev.ID, anyAspect}} {
		if key.aspect != "" {
			m.decided[key] = max(m.decided[key], ev.At.UnixMilli())
		}
	}
}

func (m journalMerge) filter(line []byte) ([]byte, error) {
	ev, ok := parseEvent(line)
	if ok && m.has(ev) || !ok && m.events.take(line) {
		m.result.Known++
		return nil, nil
	}
	if !ok {
		m.result.Damaged++
		return append(line, '\n'), nil
	}
	own, err := m.mem.Own.Lesson(ev.ID)
	held := err == nil
	if !held && !errors.Is(err, lesson.ErrNotFound) {
		return nil, err
	}
	if held && m.overrules(own, ev) {
		m.result.Overruled++
		return nil, nil
	}
	m.result.Events++
	proposed, disowned := m.propose && m.proposeGuard(ev), m.propose && disown(&ev)
	switch {
	case held && ev.Op == lesson.OpCreated && ev.Lesson != nil:
		return jsonl.Encode(asRestatement(own, ev)...)
	case proposed || disowned:
		return jsonl.Encode(ev)
	}
	return append(line, '\n'), nil
}

func (m journalMerge) has(ev lesson.Event) bool {
	keys := citationKeys(ev)
	return m.events.take(eventKey(ev)) ||
		len(keys) > 0 && !slices.ContainsFunc(keys, func(key []byte) bool { return m.cited[keyOfLine(key)] == 0 })
}

// overrules lets the later decision stand. Nothing brings back what was purged,
// and only the user's own backup changes a lesson that has a guard here, or is provisional.
func (m journalMerge) overrules(own lesson.Lesson, ev lesson.Event) bool {
	if own.Text == erase.Mark {
		return true
	}
	if ev.Op == lesson.OpCreated || ev.Op == lesson.OpReinforced {
		return false
	}
	return m.propose && (own.Guard != nil || provisional(own)) || ev.At.UnixMilli() < m.decided[decision{ev.ID, aspectOf(ev.Op)}]
}

// proposeGuard changes the event's guard in place, and reports whether it did.
func (m journalMerge) proposeGuard(ev lesson.Event) (changed bool) {
	guards := []*lesson.Guard{ev.Guard}
	if ev.Lesson != nil {
		guards = append(guards, ev.Lesson.Guard)
	}
	for _, g := range guards {
		if g != nil && g.State == lesson.GuardOn {
			g.State, changed = lesson.GuardProposed, true
			m.result.Proposed++
		}
	}
	return changed
}

// asRestatement turns the creation of a lesson that both stores have into
// evidence for it: replayed as it is, it would wipe out this store's history.
func asRestatement(own lesson.Lesson, created lesson.Event) []lesson.Event {
	theirs, said := *created.Lesson, created
	said.Op, said.Lesson, said.Restated = lesson.OpReinforced, nil, theirs.Restated()
	events := []lesson.Event{said}
	also := lesson.Event{Version: lesson.FormatVersion, At: created.At, ID: created.ID}
	if theirs.Pinned && !own.Pinned {
		also.Op = lesson.OpPinned
		events = append(events, also)
	}
	if theirs.Guard != nil && own.Guard == nil {
		// A guard that did not last there must not start to here.
		if provisional(theirs) && !provisional(own) && theirs.Guard.State == lesson.GuardOn {
			theirs.Guard.State = lesson.GuardProposed
		}
		also.Op, also.Guard = lesson.OpGuarded, theirs.Guard
		events = append(events, also)
	}
	return events
}

// disown takes from somebody else's event all that would speak for the user:
// quotes that nobody here has checked, approvals, and what a pending proposal
// asks to do to other lessons. It reports whether there was any.
func disown(ev *lesson.Event) (changed bool) {
	for _, quotes := range erase.Quotes(ev) {
		changed, *quotes = changed || len(*quotes) > 0, nil
	}
	l := ev.Lesson
	if l == nil {
		return changed
	}
	changed = changed || l.ApprovedBy != "" || l.Request != nil
	if l.ApprovedBy = ""; l.Request != nil {
		l.Request = &lesson.Request{Why: "it was still waiting in the store that it was imported from", Retracts: l.Request.Retracts}
		if l.Request.Retracts {
			l.Status = lesson.Forgotten
		}
	}
	return changed
}

// provisional reports a lesson that only the user can put to lasting use.
func provisional(l lesson.Lesson) bool {
	return l.Request != nil || l.Status == lesson.ForSession || l.Session != ""
}
