// Package reflection has a model read the messages that nobody has reflected
// on, and applies what it proposes.
package reflection

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/config"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/learn/capture"
	"rlhf/internal/learn/rules"
	"rlhf/internal/memory"
)

// Options say what to reflect on.
type Options struct {
	// Paths are transcripts to read instead of the project's own.
	Paths []string
	// Host, if set, leaves out what was typed to other agents.
	Host string
	// Model and MaxTokens, if set, replace those of the settings.
	Model     string
	MaxTokens int
	// Rules adds what no model has seen of the rules files.
	Rules bool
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
	mem      *memory.Memory
	capturer *capture.Capturer
	cursor   cursor
	schema   json.RawMessage
	waiting  []message
	tidier   string
	unread   []rules.Excerpt
}

// New returns a Reflection that can Apply answers. Gather readies it to make briefs.
func New(mem *memory.Memory, capturer *capture.Capturer, settings config.Reflect, options Options) (r *Reflection, err error) {
	if options.Progress == nil {
		options.Progress = func(string, int64, int64) {}
	}
	settings.MaxTokens = cmp.Or(options.MaxTokens, settings.MaxTokens)
	if options.Model != "" {
		settings.Model, settings.Command = options.Model, ""
	}
	r = &Reflection{options: options, mem: mem, capturer: capturer, settings: settings}
	if r.cursor, err = openCursor(mem); err == nil {
		r.schema, err = schemaOf[answer]()
	}
	return r, err
}

// Plan is what a run would send.
type Plan struct {
	Briefs   int `json:"briefs"`
	Messages int `json:"messages"`
	Lessons  int `json:"lessons"`
	// RulesFiles are those of which text is sent, and RulesLeft counts their sections that do not fit.
	RulesFiles []string `json:"rules_files,omitempty"`
	RulesLeft  int      `json:"rules_left,omitempty"`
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
	plan := Plan{Briefs: len(briefs), Left: len(p.waiting), RulesLeft: len(p.unread), MaxTokens: r.settings.MaxTokens, To: []Recipient{}}
	shown := map[string]bool{}
	for _, b := range briefs {
		plan.Messages, plan.Tokens = plan.Messages+len(b.messages), plan.Tokens+tokensIn(b.Prompt)
		for _, e := range b.excerpts {
			if !slices.Contains(plan.RulesFiles, e.File) {
				plan.RulesFiles = append(plan.RulesFiles, e.File)
			}
		}
		for _, id := range b.shown {
			shown[id] = true
		}
	}
	if plan.Lessons = len(shown); err == nil && len(briefs) == 0 && plan.Left+plan.RulesLeft > 0 {
		err = fmt.Errorf("%w of %d tokens a run and %d characters a brief; raise --max-tokens or reflect.brief_chars", ErrNoRoom, r.settings.MaxTokens, r.settings.BriefChars)
	}
	return briefs, plan, err
}

// ErrNoRoom reports limits that are too low for a single brief.
var ErrNoRoom = errors.New("the instructions and the newest message do not fit in the limits")
