package web

import (
	"math"

	"rlhf/internal/report"
)

const (
	gridSteps = 4
	maxLabels = 5
	// barShare is how much of its slot a bar fills, and minSlots keeps a few bars from being wide.
	barShare = 0.62
	minSlots = 7
)

// chart lays out the rate of corrections. Lengths are fractions of the plot,
// so it stretches to any screen while its text keeps its size.
type chart struct {
	Bars []bar
	Grid []gridLine
}

type bar struct {
	report.Period
	X, Middle, Y, Width, Height float64
	Labelled, Later             bool
}

type gridLine struct {
	Y     float64
	Value int
}

func newChart(r report.Report) (c chart) {
	highest := 1.0
	for _, period := range r.Series {
		if period.Rate != nil {
			highest = max(highest, *period.Rate)
		}
	}
	step := int(math.Ceil(highest / gridSteps))
	for i := range gridSteps + 1 {
		c.Grid = append(c.Grid, gridLine{Y: 1 - float64(i)/gridSteps, Value: i * step})
	}
	slot, labelEvery := 1/float64(max(minSlots, len(r.Series))), (len(r.Series)+maxLabels-1)/maxLabels
	for i, period := range r.Series {
		b := bar{Period: period, Middle: (float64(i) + 0.5) * slot, Width: barShare * slot, Labelled: i%labelEvery == 0}
		if period.Rate != nil {
			b.Height = *period.Rate / float64(step*gridSteps)
		}
		b.X, b.Y = b.Middle-b.Width/2, 1-b.Height
		b.Later = r.Trend.Direction == report.TooLittleData || period.Start >= r.Trend.Later.Start
		c.Bars = append(c.Bars, b)
	}
	return c
}
