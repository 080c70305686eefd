// Package reflection has a model read the messages that nobody has reflected
// on, and applies what it proposes.
package reflection

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"rlhf/internal/config"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/memory"
)

// Options say what to reflect on.
type Options struct {
	// Dir is any folder of the project.
	Dir string
	// Paths are transcripts to read instead of the project's own.
	Paths []string
	// Host, if set, leaves out what was typed to other agents.
	Host string
	// Model and MaxTokens, if set, replace those of the settings.
	Model     string
	MaxTokens int
	// Notify leaves a line on each change for the next hook to show.
	Notify bool
	// Progress hears of long work.
	Progress func(step string, done, total int64)
	// Asking hears of each brief before it is sent.
	Asking func(nth, of, messages int)
}

// Reflection is one run over a project. It holds no lock.
type Reflection struct {
	// Read says which files could not be read, or were left out.
	Read backfill.Report
	// Unreachable says why the messages typed to some agents cannot be sent.
	Unreachable []error

	options  Options
	settings config.Reflect
	mem      *memory.Service
	cursor   cursor
	schema   json.RawMessage
	waiting  []message
	tidier   string
}

// Open finds the messages that wait. It sends nothing. Call Close after it.
func Open(ctx context.Context, options Options) (*Reflection, error) {
	r, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := r.gather(); err != nil {
		return nil, errors.Join(err, r.mem.Close())
	}
	if r.tidier = options.Host; len(r.waiting) > 0 {
		r.tidier = r.waiting[0].Host
	}
	return r, nil
}

func open(ctx context.Context, options Options) (*Reflection, error) {
	if options.Progress == nil {
		options.Progress = func(string, int64, int64) {}
	}
	mem, err := memory.Open(memory.Options{Dir: options.Dir, Progress: options.Progress})
	if err != nil {
		return nil, err
	}
	r := &Reflection{options: options, mem: mem, settings: mem.Config.Reflect}
	r.settings.MaxTokens = cmp.Or(options.MaxTokens, r.settings.MaxTokens)
	if options.Model != "" {
		r.settings.Model, r.settings.Command = options.Model, ""
	}
	if err = mem.ConfigErr; err == nil {
		err = mem.Refresh(ctx)
	}
	if err == nil {
		r.cursor, err = openCursor(mem)
	}
	if err == nil {
		r.schema, err = answerSchema()
	}
	if err != nil {
		return nil, errors.Join(err, mem.Close())
	}
	return r, nil
}

// Close releases the memory.
func (r *Reflection) Close() error { return r.mem.Close() }

// Plan is what a run would send.
type Plan struct {
	Briefs   int `json:"briefs"`
	Messages int `json:"messages"`
	Lessons  int `json:"lessons"`
	// Tokens is an estimate, which errs on the high side.
	Tokens int `json:"tokens"`
	// Left counts the older messages that do not fit in MaxTokens.
	Left      int `json:"left"`
	MaxTokens int `json:"max_tokens"`
	// To lists the recipients. It is empty for briefs that are only prepared.
	To []Recipient `json:"to"`
}

func (r *Reflection) plan() ([]*Brief, Plan, error) {
	p := r.packer()
	briefs, err := p.all()
	plan := Plan{Briefs: len(briefs), Left: len(p.waiting), MaxTokens: r.settings.MaxTokens, To: []Recipient{}}
	shown := map[string]bool{}
	for _, b := range briefs {
		plan.Messages, plan.Tokens = plan.Messages+len(b.messages), plan.Tokens+tokensIn(b.Prompt)
		for _, id := range b.shown {
			shown[id] = true
		}
	}
	if plan.Lessons = len(shown); err == nil && len(briefs) == 0 && plan.Left > 0 {
		err = fmt.Errorf("%w of %d tokens a run and %d characters a brief; raise --max-tokens or reflect.brief_chars", ErrNoRoom, r.settings.MaxTokens, r.settings.BriefChars)
	}
	return briefs, plan, err
}

// ErrNoRoom reports limits that are too low for a single brief.
var ErrNoRoom = errors.New("the instructions and the newest message do not fit in the limits")
