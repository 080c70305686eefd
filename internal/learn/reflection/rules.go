package reflection

import (
	"crypto/sha256"
	_ "embed" // the instructions
	"fmt"
	"strings"

	"rlhf/internal/learn/rules"
)

//go:embed rules.txt
var rulesInstructions string

// maxRulesChars keeps a brief short enough for a model to answer for every line.
const maxRulesChars = 24_000

// onRules returns a brief on as many of the unread sections as fit, or nil.
func (p *packer) onRules() (*Brief, error) {
	var prompt strings.Builder
	b, space := &Brief{}, room{min(p.chars, maxRulesChars), p.tokens}
	b.host = p.tidier
	lead, title := withGuards(rulesInstructions), ""
	for ; len(p.unread) > 0; p.unread = p.unread[1:] {
		next := p.unread[0]
		if next.Title != title {
			lead, title = lead+next.Title, next.Title
		}
		if !space.take(lead + next.Text) {
			break
		}
		prompt.WriteString(lead + next.Text)
		lead, b.excerpts = "", append(b.excerpts, next)
	}
	if len(b.excerpts) == 0 {
		return nil, nil
	}
	b.Prompt = prompt.String()
	b.ID = fmt.Sprintf("%.6x", sha256.Sum256([]byte(b.Prompt)))
	p.tokens -= tokensIn(b.Prompt)
	var err error
	b.Schema, err = schemaOf[struct {
		Lessons []rules.Proposed `json:"lessons"`
	}]()
	return b, err
}

func (r *Reflection) applyToRules(b *Brief, entries []entry, report *Report) error {
	proposals := make([]rules.Proposed, len(entries))
	for i, e := range entries {
		proposals[i] = rules.Proposed{File: e.File, Line: e.Line, Text: e.Text, Within: e.Within, Guard: e.Guard}
	}
	kept, faults, err := rules.New(r.mem).Answer(b.excerpts, proposals)
	if err == nil {
		err = r.mem.Own.Create()
	}
	if err != nil {
		return err
	}
	report.Briefs, report.RuleGuards, report.RuleFaults = report.Briefs+1, report.RuleGuards+kept, append(report.RuleFaults, faults...)
	return r.cursor.advance(r.mem.Now(), []string{briefKey(b.ID)})
}
