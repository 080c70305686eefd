package reflection

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"rlhf/internal/host/hosts"
	"rlhf/internal/host/specstory"
	"rlhf/internal/llm"
)

// Recipient is a model, and its share of a Plan.
type Recipient struct {
	Key      string `json:"-"`
	Name     string `json:"name"`
	Billing  string `json:"billing"`
	Messages int    `json:"messages"`
	// Agreed is set once the user has said yes to sending there.
	Agreed bool `json:"agreed"`
}

// model returns the one that is chosen, or else the agent that the words were typed to.
func (r *Reflection) model(host string) (llm.Model, error) {
	if host == specstory.Host {
		host = ""
	} else if host == "" && r.settings.Model == "" && r.settings.Command == "" {
		// Lessons alone were typed to nobody, and every agent is told them anyway.
		for _, name := range hosts.Names() {
			if model, err := llm.Choose(r.settings, name); err == nil {
				return model, nil
			}
		}
	}
	return llm.Choose(r.settings, host)
}

// dropUnreachable leaves the messages of a missing agent to wait, so that the
// others' can go. With none left, that is the run's error.
func (r *Reflection) dropUnreachable() error {
	faults := map[string]error{}
	r.waiting = slices.DeleteFunc(r.waiting, func(m message) bool {
		if _, tried := faults[m.Host]; !tried {
			if _, faults[m.Host] = r.model(m.Host); faults[m.Host] != nil {
				r.Unreachable = append(r.Unreachable, faults[m.Host])
			}
		}
		return faults[m.Host] != nil
	})
	if len(r.waiting) > 0 {
		r.tidier = r.waiting[0].Host
	} else if len(r.Unreachable) > 0 {
		return r.Unreachable[0]
	}
	return nil
}

// Plan says what Send would send, and to whom.
func (r *Reflection) Plan() (Plan, error) {
	if err := r.dropUnreachable(); err != nil {
		return Plan{}, err
	}
	briefs, plan, err := r.plan()
	if err != nil {
		return plan, err
	}
	agreed := agreedRecipients()
	for _, b := range briefs {
		model, err := r.model(b.host)
		if err != nil {
			return plan, err
		}
		to := model.Recipient()
		i := slices.IndexFunc(plan.To, func(other Recipient) bool { return other.Key == to.Key })
		if i < 0 {
			i, plan.To = len(plan.To), append(plan.To, Recipient{Key: to.Key, Name: to.Name, Billing: to.Billing, Agreed: slices.Contains(agreed, consentKey(to.Key, to.Billing))})
		}
		plan.To[i].Messages += len(b.messages)
	}
	return plan, nil
}

// Send asks for each brief's answer and applies it before it makes the next, so
// that the model sees what it has already found. The first failure ends the
// run; the report then holds what was done before it.
func (r *Reflection) Send(ctx context.Context) (report Report, err error) {
	plan, err := r.Plan()
	if err != nil {
		return report, err
	}
	p := r.packer()
	defer func() {
		report.Left = len(r.waiting) - report.Messages
		err = errors.Join(err, r.finish(&report))
	}()
	for {
		b, err := p.next()
		if b == nil {
			return report, err
		}
		model, err := r.model(b.host)
		if err != nil {
			return report, err
		}
		if name := model.Recipient().Name; !slices.Contains(report.Models, name) {
			report.Models = append(report.Models, name)
		}
		if r.options.Asking != nil {
			r.options.Asking(report.Briefs+1, max(plan.Briefs, report.Briefs+1), len(b.messages))
		}
		reply, err := model.Ask(ctx, llm.Request{Prompt: b.Prompt, Schema: b.Schema})
		if report.Tokens += reply.Tokens; reply.Tokens == 0 {
			report.Tokens += tokensIn(b.Prompt)
		}
		if err != nil {
			return report, err
		}
		proposals, err := parseAnswer(reply.JSON)
		if err != nil {
			return report, fmt.Errorf("the model's answer is of no use: %w; try again, or choose another with --model", err)
		}
		if err := r.apply(ctx, b, proposals, &report); err != nil {
			return report, err
		}
		maps.Copy(p.done, r.cursor.done)
	}
}
