package background

import (
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// Run is one reflection that used a model, or failed to. It holds none of the
// user's messages.
type Run struct {
	// ID ties a run's end to the line that announced it.
	ID         string    `json:"id"`
	At         time.Time `json:"at"`
	Project    string    `json:"project,omitempty"`
	Background bool      `json:"background,omitempty"`
	Models     []string  `json:"models,omitempty"`
	Messages   int       `json:"messages"`
	Tokens     int       `json:"tokens"`
	Changes    int       `json:"changes"`
	Error      string    `json:"error,omitempty"`
	// Unfinished marks a run that is under way, or whose worker was killed.
	Unfinished bool `json:"unfinished,omitempty"`
}

// Failed returns the run with its error, if there is one.
func (r Run) Failed(err error) Run {
	if err != nil {
		r.Error = words.Clip(words.OneLine(redact.Text(err.Error())), 400)
	}
	return r
}

func (r Run) didNothing() bool { return r.Messages == 0 && r.Tokens == 0 && r.Error == "" }

const ledgerName = "runs.jsonl"

// Record adds a run to the user's ledger, unless it had nothing to do.
func Record(run Run) error {
	if run.ID == "" {
		if run.didNothing() {
			return nil
		}
		run.ID = rand.Text()
	}
	if run.At.IsZero() {
		run.At = time.Now()
	}
	run.At = run.At.UTC()
	path, err := pathOf(ledgerName)
	if err != nil {
		return err
	}
	if err := jsonl.AppendValues(path, run); err != nil {
		return fmt.Errorf("record the reflection: %w", err)
	}
	return nil
}

// Ledger is the user's runs, in the order in which they were last heard of.
type Ledger []Run

// Read returns the ledger. A damaged line costs only itself.
func Read() (ledger Ledger, err error) {
	path, err := pathOf(ledgerName)
	if err != nil {
		return nil, err
	}
	runs, err := jsonl.ReadValues[Run](path)
	seen := map[string]bool{}
	for _, run := range slices.Backward(runs) {
		if run.ID != "" && !seen[run.ID] {
			seen[run.ID], ledger = true, append(ledger, run)
		}
	}
	slices.Reverse(ledger)
	return ledger, err
}

// Usage is the tokens of the last 24 hours.
type Usage struct{ Background, Manual int }

// Usage adds up every project's runs.
func (l Ledger) Usage(now time.Time) (used Usage) {
	for _, run := range l {
		switch {
		case now.Sub(run.At).Abs() >= day:
		case run.Background:
			used.Background += max(run.Tokens, 0)
		default:
			used.Manual += max(run.Tokens, 0)
		}
	}
	return used
}

// pause is how long a project waits after its latest run: each failure in a row doubles it.
func (l Ledger) pause(root string) time.Duration {
	pause := Interval
	for _, run := range slices.Backward(l) {
		if run.Project != root {
			continue
		}
		if run.Error == "" && !run.Unfinished {
			break
		}
		pause = min(2*pause, day)
	}
	return pause
}
