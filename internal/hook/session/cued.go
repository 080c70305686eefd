package session

import (
	"slices"

	"rlhf/internal/guard/cue"
	"rlhf/internal/jsonl"
)

// cuedState is what cues have brought to one context in this turn.
type cuedState struct {
	// brought has a key for each lesson, and resting those that are to bring no more.
	brought, resting []cue.Key
	// spent keys had nothing new while the journals had the size spentAt.
	spent   []cue.Key
	spentAt int64
}

const (
	brought = "brought"
	rested  = "rested"
	spent   = "spent"
)

func (s *cuedState) apply(c change) {
	switch c.Kind {
	case brought:
		s.brought = append(s.brought, c.Keys...)
	case rested:
		s.resting = append(s.resting, c.Keys...)
	case spent:
		if c.Offset != s.spentAt {
			s.spent, s.spentAt = nil, c.Offset
		}
		s.spent = append(s.spent, c.Keys...)
	case contextLost:
		*s = cuedState{}
	}
}

func (s *cuedState) any() bool { return len(s.brought)+len(s.spent) > 0 }

// Brought counts the lessons that a key has brought in this turn.
func (s *Session) Brought(key cue.Key) (count int) {
	for _, each := range s.cued.brought {
		if each == key {
			count++
		}
	}
	return count
}

// Bring notes that a key has brought a lesson, and whether that was its last in this turn.
func (s *Session) Bring(key cue.Key, last bool) {
	s.record(change{Kind: brought, Agent: s.agent, Keys: []cue.Key{key}})
	if last {
		s.record(change{Kind: rested, Agent: s.agent, Keys: []cue.Key{key}})
	}
}

// Spend notes that the context holds all the lessons of some keys, while the journals have this total size.
func (s *Session) Spend(journals int64, keys []cue.Key) {
	if len(keys) > 0 {
		s.record(change{Kind: spent, Agent: s.agent, Keys: keys, Offset: journals})
	}
}

// Quiet reports whether a key is known to bring nothing now, given the journals' total size.
func (s *Session) Quiet(key cue.Key, journals int64) bool {
	return slices.Contains(s.cued.resting, key) || journals == s.cued.spentAt && slices.Contains(s.cued.spent, key)
}

// InTurn runs give with the context as it is now, and saves at once. The hooks of
// calls made side by side take turns here, or each would give the same lesson.
// One that cannot get its turn goes ahead: twice is better than never.
func (s *Session) InTurn(give func()) error {
	if s.path == "" {
		give()
		return nil
	}
	unlock, _ := takeTurn(s.path)
	defer unlock()
	if saved, err := jsonl.ReadValues[change](s.path); err == nil {
		s.held, s.cued, s.deferred = map[string]string{}, cuedState{}, Deferred{}
		for _, c := range append(saved, s.unsaved...) {
			s.applyToContext(c)
		}
	}
	give()
	return s.Save()
}
