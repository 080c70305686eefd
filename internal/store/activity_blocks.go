package store

import (
	"slices"
	"time"

	"rlhf/internal/lesson"
)

const (
	// maxOpen is how many of the latest blocks, of a lesson or in a session's
	// day, can still be taken back.
	maxOpen = 64
	// oneCall is how close together the old lines of one call are.
	oneCall = 5 * time.Millisecond
)

// block is one call that guards stopped.
type block struct {
	At      time.Time `json:"t"`
	Lessons []string  `json:"l"`
}

func (f fold) block(a lesson.Activity) {
	day, open := f.day(a), a.Mode == lesson.Ask || a.Mode == lesson.Remind
	if a.Mode != "" || !day.continuesOldCall(a) {
		day.Blocks++
	}
	if open {
		day.Open = append(day.Open[max(0, len(day.Open)+1-maxOpen):], block{a.At, a.Lessons})
	}
	for _, id := range a.Lessons {
		day.countFor(id, 1)
		sum := f.lessons.at(id)
		if !open {
			sum.Blocked.Add(1, a.At)
		} else if sum.Open = append(sum.Open, a.At); len(sum.Open) > maxOpen {
			sum.Blocked.Add(1, sum.Open[0])
			sum.Open = sum.Open[1:]
		}
	}
}

// continuesOldCall reports whether an old line names a further guard of the last call.
func (d *daySum) continuesOldCall(a lesson.Activity) bool {
	named := func(id string) bool { return slices.Contains(d.Old.Lessons, id) }
	same := len(a.Lessons) > 0 && a.At.Sub(d.Old.At).Abs() <= oneCall && !slices.ContainsFunc(a.Lessons, named)
	if !same {
		d.Old = block{At: a.At}
	}
	d.Old.Lessons = append(d.Old.Lessons, a.Lessons...)
	return same
}

func (f fold) pass(a lesson.Activity) {
	day := f.day(a)
	i := slices.IndexFunc(day.Open, func(b block) bool { return b.At.Equal(a.At) && slices.Equal(b.Lessons, a.Lessons) })
	if i < 0 {
		return
	}
	day.Open, day.Blocks = slices.Delete(day.Open, i, i+1), day.Blocks-1
	for _, id := range a.Lessons {
		day.countFor(id, -1)
		sum := f.lessons.at(id)
		if i := slices.IndexFunc(sum.Open, a.At.Equal); i >= 0 {
			sum.Open = slices.Delete(sum.Open, i, i+1)
		} else {
			sum.Blocked.Count--
		}
	}
}

func (d *daySum) countFor(id string, n int) {
	if d.BlocksBy == nil {
		d.BlocksBy = map[string]int{}
	}
	if d.BlocksBy[id] += n; d.BlocksBy[id] == 0 {
		delete(d.BlocksBy, id)
	}
}

// usage counts the blocks that may yet be taken back with the others.
func (sum lessonSum) usage() lesson.Usage {
	for _, at := range sum.Open {
		sum.Blocked.Add(1, at)
	}
	return sum.Usage
}
