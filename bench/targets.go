package main

import "fmt"

// How many times as long as rlhf the others should take.
const (
	encodeSpeedUp = 1.5
	querySpeedUp  = 100
)

// The hooks' limits hold at targetSize. With the model, largeSize may take
// mostGrowth times as long.
const (
	targetSize = 10_000
	largeSize  = 100_000
	mostGrowth = 3
)

// limit bounds a hook's time, in empty programs, and its memory.
type limit struct{ ratio, peakMB float64 }

// limits are a scenario's targets. A zero limit is none.
type limits struct{ keywords, model limit }

var (
	keywordLimit = limit{ratio: 8, peakMB: 40}
	modelLimit   = limit{ratio: 8, peakMB: 80}
	// A session's start runs no model, and nor do the hooks around a tool call.
	startLimits  = limits{limit{6, 40}, limit{6, 40}}
	toolLimits   = limits{limit{3, 40}, limit{3, 40}}
	denialLimits = limits{limit{4, 40}, limit{4, 40}}
	// writeLimits are for a prompt that corrects, and for the stop after it.
	writeLimits = limits{limit{12, 40}, limit{12, 80}}
)

type verdict struct {
	Goal string `json:"goal"`
	Met  bool   `json:"met"`
}

func (v *verdict) String() string {
	switch {
	case v == nil:
		return ""
	case v.Met:
		return v.Goal + ": met"
	}
	return v.Goal + ": missed"
}

func atLeast(ratio, least float64) *verdict {
	return &verdict{fmt.Sprintf("at least %g×", least), ratio >= least}
}

// judge gives the verdict on one of the rows, if it has a target.
func (l limits) judge(r row, rows []row) *verdict {
	bound := l.keywords
	if r.Model {
		bound = l.model
	}
	switch {
	case bound == limit{}:
		return nil
	case r.Lessons == targetSize:
		return &verdict{fmt.Sprintf("%g×, %g MB", bound.ratio, bound.peakMB), r.Ratio <= bound.ratio && r.PeakMB < bound.peakMB}
	case r.Lessons == largeSize && r.Model:
		return judgeGrowth(r, rows)
	}
	return nil
}

func judgeGrowth(large row, rows []row) *verdict {
	for _, r := range rows {
		if r.Scenario == large.Scenario && r.Model && r.Lessons == targetSize {
			growth := large.MedianMS / r.MedianMS
			return &verdict{fmt.Sprintf("%d× the time at %d (took %.1f×)", mostGrowth, targetSize, growth), growth <= mostGrowth}
		}
	}
	return nil
}
