package memory

import (
	"rlhf/internal/lesson/lifecycle"
	"rlhf/internal/store"
)

// What goes into the life cycle, and what comes out.
type (
	// Proposal needs only its Text: Propose works out the fields that are left empty.
	Proposal = lifecycle.Proposal
	// Outcome is the result of one proposal.
	Outcome = lifecycle.Outcome
	// Change says what became of it.
	Change = lifecycle.Change
)

// The changes.
const (
	Created    = lifecycle.Created
	Merged     = lifecycle.Merged
	Superseded = lifecycle.Superseded
	Retracted  = lifecycle.Retracted
	Suspended  = lifecycle.Suspended
	Updated    = lifecycle.Updated
	Held       = lifecycle.Held
)

// Apply is the one way in for lessons, whatever their source.
func (s *Store) Apply(tx *store.Tx, said Proposal) (outcome Outcome, err error) {
	err = s.holding(tx, func() error {
		outcome, err = s.step().Apply(ledger{s}, s.mem.Propose(said))
		return s.mem.noteGuards(outcome.Guards, err)
	})
	return outcome, err
}

// Suspend makes a guard wait for the user, after words that may take its rule back.
func (s *Store) Suspend(tx *store.Tx, id string, feedback ...string) (outcome Outcome, err error) {
	err = s.holding(tx, func() error {
		outcome, err = s.step().Suspend(id, feedback...)
		return s.mem.noteGuards(outcome.Guards, err)
	})
	return outcome, err
}

func (m *Memory) noteGuards(changes []lifecycle.GuardChange, err error) error {
	if err == nil {
		m.Own.mem.guardChanges = append(m.Own.mem.guardChanges, changes...)
	}
	return err
}

// TakeGuardChanges returns, once, what this process has changed in what is
// enforced, for a door to tell the user.
func (m *Memory) TakeGuardChanges() (changes []lifecycle.GuardChange) {
	changes, m.Own.mem.guardChanges = m.Own.mem.guardChanges, nil
	return changes
}
