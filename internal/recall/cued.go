package recall

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"rlhf/internal/guard/cue"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// Cued is a lesson that a tool call brings.
type Cued struct {
	memory.Entry
	By cue.Match
}

// Cued returns the lessons under some of a call's keys that the call meets, the
// most specific first. It does not read those whose Version the agent holds.
// The spent keys have no other lessons.
func (r *Recaller) Cued(call *cue.Call, keys []cue.Key, holds func(version string) bool) (found []Cued, spent []cue.Key, _ error) {
	overrider, lacking := r.mem.Overriders(), map[cue.Key]bool{}
	for _, holder := range r.mem.Stores() {
		candidates, err := holder.Cued(keys)
		if err != nil {
			return nil, nil, err
		}
		read := map[uint32]bool{}
		for _, candidate := range candidates {
			held := holds(candidate.Version)
			if lacking[candidate.Key] = lacking[candidate.Key] || !held; held || read[candidate.Row] {
				continue
			}
			read[candidate.Row] = true
			l, err := holder.LessonAt(candidate.Row)
			if err != nil {
				return nil, nil, err
			}
			by, met := call.Match(l)
			if met && !slices.ContainsFunc(found, func(other Cued) bool { return other.ID == l.ID }) && overrider(holder, l) == "" {
				found = append(found, Cued{holder.Entry(l), by})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Cued) int {
		return cmp.Or(cue.Compare(a.By, b.By), cmp.Compare(b.Salience, a.Salience), b.LastSeen.Compare(a.LastSeen))
	})
	return found, slices.DeleteFunc(slices.Clone(keys), func(key cue.Key) bool {
		lacks, filed := lacking[key]
		return lacks || !filed
	}), nil
}

// Opening returns a lesson that fits into some characters by itself: as it is,
// or else its first words and the way to the rest.
func Opening(l lesson.Lesson, chars int) (_ lesson.Lesson, cut bool) {
	const fewest = 60
	size := func() int { return utf8.RuneCountInString(opening + note(l) + closing) }
	if size() <= chars {
		return l, false
	}
	whole, wording := l, words.OneLine(l.Wording())
	l.Draft = lesson.Draft{Text: " (cut short; read it all with: rlhf show " + l.ID + ")"}
	room := chars - size() - 1
	if room < fewest {
		return whole, false
	}
	l.Text = words.Clip(wording, room) + l.Text
	return l, true
}
