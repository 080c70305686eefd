package retry

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

const (
	sightingsLog = "fixes.jsonl"
	// keepFor is how long a fix waits to be seen in another session.
	keepFor = 90 * 24 * time.Hour
	// maxSightings bounds those that wait, and those that were learned.
	maxSightings = 500
)

// sighting is a fix that was seen, as hashes.
type sighting struct {
	Fix     string    `json:"fix"`
	Session string    `json:"session,omitempty"`
	At      time.Time `json:"at"`
	// Learned outlasts the lesson, so that one which the user forgot or purged stays away.
	Learned bool `json:"learned,omitempty"`
}

type sightings struct {
	path string
	all  []sighting
	now  time.Time
}

func readSightings(p project.Project, now time.Time) (s sightings, err error) {
	s.now = now
	if s.path, err = p.PrivatePath(sightingsLog); err == nil {
		s.all, err = jsonl.ReadValues[sighting](s.path)
	}
	return s, err
}

func (s sightings) expired(one sighting) bool { return !one.Learned && s.now.Sub(one.At) > keepFor }

func (s sightings) learned(key string) bool {
	return slices.ContainsFunc(s.all, func(one sighting) bool { return one.Learned && one.Fix == key })
}

// of says whether this session, and another, have seen a fix.
func (s sightings) of(key, session string) (here, elsewhere bool) {
	for _, one := range s.all {
		if one.Fix == key && !s.expired(one) {
			here, elsewhere = here || one.Session == session, elsewhere || one.Session != session
		}
	}
	return here, elsewhere
}

func (s sightings) add(fresh []sighting) error {
	if len(fresh) == 0 {
		return nil
	}
	return errors.Join(s.trim(), jsonl.AppendValues(s.path, fresh...))
}

// trim drops what has expired, and the oldest of each kind beyond the limit.
func (s sightings) trim() error {
	var kept []sighting
	count := map[bool]int{}
	for _, one := range slices.Backward(s.all) {
		if count[one.Learned]++; count[one.Learned] <= maxSightings && !s.expired(one) {
			kept = append(kept, one)
		}
	}
	if len(kept) == len(s.all) {
		return nil
	}
	return store.RewriteLines(s.path, func(line []byte) []byte {
		var one sighting
		if json.Unmarshal(line, &one) != nil || !slices.Contains(kept, one) && slices.Contains(s.all, one) {
			return nil
		}
		return line
	})
}
