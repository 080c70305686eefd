package app

import (
	"context"

	"rlhf/internal/config"
	"rlhf/internal/enforce"
	"rlhf/internal/guard"
	"rlhf/internal/learn/capture"
	"rlhf/internal/learn/retry"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/report"
	"rlhf/internal/share"
)

// ForHook is all that a hook gets: it can read, append to the logs and ask for
// upkeep. It cannot edit, forget or purge a lesson, or accept an offer.
type ForHook struct {
	Config    config.Config
	ConfigErr error

	*memory.Reader
	Recaller *recall.Recaller
	Enforcer enforce.Enforcer
	Encoder  *meaning.Encoder
	Sharer   interface {
		Announce(context.Context) (waiting int, err error)
		AlsoLearned(...lesson.Lesson) []share.Suggestion
	}

	Rules interface {
		KeepInStep(context.Context) error
		Endangered(*guard.Analysis) (what string, yes bool)
	}

	Capturer *capture.Capturer
	Retries  retry.Learner
	Activity *report.Activity

	CatchUp, Tidy func(context.Context, Effort) error
	TakeWarnings  func() []string
	Close         func() error
	OffersEarlier func() bool
}

// OpenForHook is Open, less what a hook has no business with.
func OpenForHook(options Options) (*ForHook, error) {
	a, err := Open(options)
	if err != nil {
		return nil, err
	}
	return &ForHook{
		Config: a.Config, ConfigErr: a.ConfigErr, Reader: &a.Reader, Recaller: a.Recaller, Enforcer: a.Enforcer, Encoder: a.Encoder, Sharer: a.Sharer,
		Retries: retry.New(a.Memory),
		Rules:   a.Rules, Capturer: a.Capturer, Activity: a.Activity, CatchUp: a.CatchUp, Tidy: a.Tidy, TakeWarnings: a.TakeWarnings, Close: a.Close, OffersEarlier: a.OffersEarlier,
	}, nil
}
