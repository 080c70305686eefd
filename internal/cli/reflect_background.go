package cli

import (
	"cmp"
	"context"
	"errors"

	"rlhf/internal/learn/background"
	"rlhf/internal/learn/reflection"
	"rlhf/internal/project"
)

// runBackground is the worker that a turn's end starts. Nobody reads its
// streams: it speaks through the ledger, and the next hook.
func (a *app) runBackground(ctx context.Context, host string) error {
	p, err := project.Find(cmp.Or(a.dir, "."))
	if err != nil {
		return err
	}
	settings, err := userSettings()
	if err != nil {
		return err
	}
	job := background.Job{Root: p.Root, Host: host}
	return background.Work(ctx, job, settings.Reflect, func(ctx context.Context, maxTokens int, book func(background.Run) error) (background.Run, error) {
		r, err := reflection.Open(ctx, reflection.Options{Dir: p.Root, Host: host, MaxTokens: maxTokens, Notify: true})
		if err != nil {
			return background.Run{}, err
		}
		defer r.Close()
		plan, err := r.Plan()
		if dayIsSpent := maxTokens < settings.Reflect.MaxTokens; dayIsSpent && errors.Is(err, reflection.ErrNoRoom) {
			return background.Run{}, nil
		}
		if err != nil || plan.Briefs == 0 {
			return background.Run{}, err
		}
		if err := book(background.Run{Messages: plan.Messages, Tokens: plan.Tokens}); err != nil {
			return background.Run{}, err
		}
		report, err := r.Send(ctx)
		return runOf(report), err
	})
}

func runOf(report reflection.Report) background.Run {
	return background.Run{Models: report.Models, Messages: report.Messages, Tokens: report.Tokens, Changes: report.Changes()}
}

// recordRun notes for doctor a run that the user started. Its lessons are saved
// by now, so a failure here is only told.
func (a *app) recordRun(report reflection.Report, failure error) {
	run := runOf(report).Failed(failure)
	p, err := project.Find(cmp.Or(a.dir, "."))
	if run.Project = p.Root; err == nil {
		err = background.Record(run)
	}
	if err != nil {
		a.say("rlhf: %v", err)
	}
}
