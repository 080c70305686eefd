package session

import (
	"encoding/binary"
	"hash/fnv"
	"os"
	"time"

	"rlhf/internal/project"
)

// Route is the kind of registration by which a hook was called. Each is one bit.
type Route byte

// The routes.
const (
	Own Route = 1 << iota
	Plugin
	Borrowed
	BorrowedPlugin
)

// Arrival is one hook call, of which an event makes one for each registration.
type Arrival struct {
	Session string
	// Event is the same for the calls of one event, and may be for a true repeat.
	Event string
	Route Route
	At    time.Time
	// Frequent arrivals are not noted while the session knows of one route only.
	// A session's start and its prompts, which come first, reveal any other.
	Frequent bool
}

// The file has the routes that the session has seen, and then a slot for each
// recent event: its hash, its time, and the routes by which it has come.
const (
	slots    = 64
	slotSize = 8 + 8 + 1
	// twinsWithin allows for other people's slow hooks between two of ours.
	twinsWithin = time.Minute
)

// IsTwin reports whether another route has brought this event already. Each
// handled event excuses one call by each other route, so a true repeat is
// handled again. In any doubt the answer is no: twice is better than never.
func (a Arrival) IsTwin() bool {
	path, err := project.UserPath(folder, hashOf(a.Session)+".once")
	if err != nil || a.Session == "" || a.Frequent && routesIn(path) == a.Route {
		return false
	}
	unlock, locked := takeTurn(path)
	if !locked {
		return false
	}
	defer unlock()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return false
	}
	defer file.Close()
	table := make([]byte, 1+slots*slotSize)
	_, _ = file.ReadAt(table, 0) // what is missing is empty slots
	twin := a.enter(table)
	_, err = file.WriteAt(table, 0)
	return twin && err == nil
}

// routesIn takes a session with no file to have its host's own hooks.
func routesIn(path string) Route {
	file, err := os.Open(path)
	if err != nil {
		return Own
	}
	defer file.Close()
	var routes [1]byte
	_, _ = file.Read(routes[:]) // none sends the caller the long way
	return Route(routes[0])
}

// enter pairs the arrival with an event that waits for its route, or else gives it the oldest slot.
func (a Arrival) enter(table []byte) (twin bool) {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(a.Event))
	timeOf := func(slot []byte) time.Time { return time.Unix(0, int64(binary.LittleEndian.Uint64(slot[8:]))) }
	table[0] |= byte(a.Route)
	oldest := table[1:]
	for slot := table[1:]; len(slot) > 0; slot = slot[slotSize:] {
		if binary.LittleEndian.Uint64(slot) == hash.Sum64() && Route(slot[16])&a.Route == 0 && a.At.Sub(timeOf(slot)).Abs() < twinsWithin {
			slot[16] |= byte(a.Route)
			return true
		}
		if timeOf(slot).Before(timeOf(oldest)) {
			oldest = slot
		}
	}
	binary.LittleEndian.PutUint64(oldest, hash.Sum64())
	binary.LittleEndian.PutUint64(oldest[8:], uint64(a.At.UnixNano()))
	oldest[16] = byte(a.Route)
	return false
}
