package cli

import (
	"context"
	"errors"

	"rlhf/internal/learn/background"
	"rlhf/internal/learn/reflection"
)

// runBackground is the worker that a turn's end starts. Nobody reads its
// streams: it speaks through the ledger, and the next hook.
func (a *runner) runBackground(ctx context.Context, host string) error {
	p, err := a.project()
	if err != nil {
		return err
	}
	settings, err := userSettings()
	if err != nil {
		return err
	}
	job := background.Job{Root: p.Root, Host: host}
	return background.Work(ctx, job, settings.Reflect, func(ctx context.Context, maxTokens int, book func(background.Run) error) (run background.Run, err error) {
		err = a.withReflection(ctx, reflection.Options{Host: host, MaxTokens: maxTokens, Notify: true}, func(r *reflection.Reflection) error {
			if err := r.Gather(); err != nil {
				return err
			}
			plan, err := r.Plan()
			if dayIsSpent := maxTokens < settings.Reflect.MaxTokens; dayIsSpent && errors.Is(err, reflection.ErrNoRoom) {
				return nil
			}
			if err != nil || plan.Briefs == 0 {
				return err
			}
			if err := book(background.Run{Messages: plan.Messages, Tokens: plan.Tokens}); err != nil {
				return err
			}
			report, err := r.Send(ctx)
			run = runOf(report)
			return err
		})
		return run, err
	})
}

func runOf(report reflection.Report) background.Run {
	return background.Run{Models: report.Models, Messages: report.Messages, Tokens: report.Tokens, Changes: report.Changes()}
}

// recordRun notes for doctor a run that the user started. Its lessons are saved
// by now, so a failure here is only told.
func (a *runner) recordRun(report reflection.Report, failure error) {
	run := runOf(report).Failed(failure)
	p, err := a.project()
	if run.Project = p.Root; err == nil {
		err = background.Record(run)
	}
	if err != nil {
		a.say("rlhf: %v", err)
	}
}
