package transfer

import (
	"context"
	"crypto/sha256"
	"io"
	"math"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
	"rlhf/internal/store/record"
	"rlhf/internal/transfer/backup"
)

// Imported says what an import added.
type Imported struct {
	// Lessons counts the new ones of any status.
	Lessons  int `json:"lessons"`
	Feedback int `json:"feedback"`
	// Events and Activity count new lines of those logs.
	Events   int `json:"events"`
	Activity int `json:"activity"`
	// Damaged counts the lines that were kept, but hold nothing readable.
	Damaged int `json:"damaged"`
	// Known counts the lines or rules that the store already had.
	Known int `json:"known"`
	// Overruled counts the events that gave way to what this store says.
	Overruled int `json:"overruled"`
	// Proposed counts the guards that came in switched on, and now wait.
	Proposed int `json:"proposed"`
	// Rules are the new ones of a Markdown file, and Replaced the lessons that they superseded.
	Rules    []string `json:"rules,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
}

// Origin says how far a backup is trusted.
type Origin struct {
	// Foreign keeps its guards from being enforced. ByAgent also marks its words as an agent's.
	Foreign, ByAgent bool
}

// Merge adds what a backup holds and the memory's own store does not. Nothing is
// written unless the backup is whole, and a run that was stopped can be repeated.
func Merge(ctx context.Context, mem *memory.Memory, from io.ReaderAt, origin Origin, result *Imported) error {
	m := merge{mem: mem, from: from, result: result, propose: origin.Foreign || origin.ByAgent, byAgent: origin.ByAgent}
	counts := backup.Counts{}
	if err := m.read(func(log backup.Log, _ []byte) error { counts[log]++; return nil }); err != nil {
		return err
	}
	// The journal goes first: feedback that it does not cite yet would be learned from again.
	for _, log := range backedUp {
		if counts[log] == 0 {
			continue
		}
		if err := m.mem.Own.Update(ctx, func(tx *store.Tx) error { return m.appendNew(tx, log, counts[log]) }); err != nil {
			return err
		}
	}
	return m.mem.Own.Sync(ctx)
}

// merge is a backup on its way into a store.
type merge struct {
	mem    *memory.Memory
	from   io.ReaderAt
	result *Imported
	// propose keeps the backup's guards from being enforced.
	propose bool
	byAgent bool
}

// lineFilter returns what to append for one line of a backup, if anything.
type lineFilter func(line []byte) ([]byte, error)

func (m merge) read(visit func(backup.Log, []byte) error) error {
	return backup.Read(io.NewSectionReader(m.from, 0, math.MaxInt64), visit)
}

// appendBytes is how much of a backup is held in memory at once.
const appendBytes = 4 << 20

func (m merge) appendNew(tx *store.Tx, log backup.Log, total int) error {
	filter, err := m.filterFor(log)
	if err != nil {
		return err
	}
	var lines []byte
	done := 0
	err = m.read(func(of backup.Log, line []byte) error {
		if of != log {
			return nil
		}
		done++
		m.mem.Progress("importing "+string(log), done, total)
		added, err := filter(backup.Redact(log, line))
		if lines = append(lines, added...); err == nil && len(lines) > appendBytes {
			err, lines = tx.AppendLines(fileOfLog(log), lines), lines[:0]
		}
		return err
	})
	if err != nil {
		return err
	}
	return tx.AppendLines(fileOfLog(log), lines)
}

// lineSet counts lines, since a log may rightly hold the same one twice.
type lineSet map[[16]byte]int32

func keyOfLine(line []byte) [16]byte {
	sum := sha256.Sum256(line)
	return [16]byte(sum[:16])
}

func (set lineSet) add(line []byte) { set[keyOfLine(line)]++ }

// take reports whether the set had the line, and counts it off.
func (set lineSet) take(line []byte) bool {
	key := keyOfLine(line)
	if set[key] == 0 {
		return false
	}
	set[key]--
	return true
}

func (m merge) filterFor(log backup.Log) (lineFilter, error) {
	own := lineSet{}
	note := func(line []byte) { own.add(backup.Redact(log, line)) }
	filter := func(line []byte) ([]byte, error) {
		if own.take(line) {
			m.result.Known++
			return nil, nil
		}
		m.result.Activity++
		return append(line, '\n'), nil
	}
	switch log {
	case backup.Journal:
		journal := journalMerge{merge: m, events: own, cited: lineSet{}, decided: map[decision]int64{}}
		note, filter = journal.note, journal.filter
	case backup.Feedback:
		feedback := feedbackMerge{merge: m, unreadable: own, arrived: map[string]bool{}}
		note, filter = feedback.note, feedback.filter
	}
	return filter, m.mem.Own.EachLine(fileOfLog(log), math.MaxInt64, func(line jsonl.Line) error {
		note(line.Bytes)
		return nil
	})
}

// feedbackMerge knows records by their ids and words, and other lines by their bytes.
type feedbackMerge struct {
	merge
	unreadable lineSet
	arrived    map[string]bool
}

func (m feedbackMerge) note(line []byte) {
	if len(record.Decode(line).Records) == 0 {
		m.unreadable.add(backup.Redact(backup.Feedback, line))
	}
}

func (m feedbackMerge) filter(line []byte) ([]byte, error) {
	records := record.Decode(line).Records
	var fresh []lesson.Feedback
	rewrite := false
	for _, feedback := range records {
		id, known, err := m.identify(feedback)
		if err != nil {
			return nil, err
		}
		if known {
			rewrite = true
			continue
		}
		if enforces, err := m.couldEnforce(id, feedback); err != nil {
			return nil, err
		} else if enforces {
			feedback.Source, rewrite = m.untrustedSource(), true
		}
		fresh = append(fresh, feedback)
	}
	if len(fresh) == 0 && (len(records) > 0 || m.unreadable.take(line)) {
		m.result.Known++
		return nil, nil
	}
	if len(records) == 0 {
		m.result.Damaged++
	}
	if rewrite {
		return record.Encode(fresh...)
	}
	return append(line, '\n'), nil
}

// identify takes a purged record for the one that it was.
func (m feedbackMerge) identify(feedback lesson.Feedback) (id string, known bool, err error) {
	id, known, err = m.mem.Own.Identify(m.mem.Complete(feedback))
	if err != nil || known || id == feedback.ID {
		return id, known, err
	}
	stored, _, err := m.mem.Own.Feedback(feedback.ID)
	return id, stored.Text == erase.Mark || feedback.Text == erase.Mark, err
}

// couldEnforce reports words that have yet to be learned from, and would
// count for more than their bringer's.
func (m feedbackMerge) couldEnforce(id string, feedback lesson.Feedback) (bool, error) {
	if !m.propose {
		return false, nil
	}
	repeated := m.arrived[feedback.ID]
	m.arrived[feedback.ID] = true
	teaches := len(feedback.Drafts) > 0 || feedback.Via == lesson.ViaLegacy
	if !teaches || feedback.Source == lesson.FromAgent || feedback.Source == m.untrustedSource() {
		return false, nil
	}
	used, err := m.mem.Own.Used(id)
	return !used || repeated, err
}

func (m merge) untrustedSource() lesson.Source {
	if m.byAgent {
		return lesson.FromAgent
	}
	return lesson.FromImport
}
