package web

import (
	"math"
	"time"

	"rlhf/internal/report"
)

const (
	gridSteps = 4
	// maxLabels dates fit across the narrowest screen.
	maxLabels = 5
	// barShare is how much of its slot a bar fills, and minSlots keeps a few bars from being wide.
	barShare = 0.62
	minSlots = 7
	// minHeight is the mark of a rate of zero.
	minHeight = 0.015
)

// chart lays out the corrections. Lengths are fractions of the plot, so it
// stretches to any screen while its text keeps its size.
type chart struct {
	// Counts is set where most periods have too few prompts for a rate. The bars
	// are then numbers of corrections, in front of the numbers of prompts.
	Counts bool
	Bars   []bar
	Grid   []gridLine
}

type bar struct {
	report.Period
	X, Middle, Width float64
	// Front and Back are nil where there is nothing to draw.
	Front, Back *column
	// Date and Year are set on the bars that are labelled, the year where it changes.
	Date, Year string
	Later      bool
}

type column struct{ Y, Height float64 }

type gridLine struct {
	Y     float64
	Value int
}

func newChart(r report.Report) (c chart) {
	c.Counts = mostlyUnrated(r.Series)
	highest := 1.0
	for _, period := range r.Series {
		if c.Counts {
			highest = max(highest, float64(period.Prompts), float64(period.Corrections))
		} else if period.Rate != nil {
			highest = max(highest, *period.Rate)
		}
	}
	step := int(math.Ceil(highest / gridSteps))
	for i := range gridSteps + 1 {
		c.Grid = append(c.Grid, gridLine{Y: 1 - float64(i)/gridSteps, Value: i * step})
	}
	rise := func(value float64) *column {
		height := max(minHeight, value/float64(step*gridSteps))
		return &column{1 - height, height}
	}
	slots := max(minSlots, len(r.Series))
	for i, period := range r.Series {
		b := bar{Period: period, Middle: (float64(i) + 0.5) / float64(slots), Width: barShare / float64(slots)}
		b.X = b.Middle - b.Width/2
		if c.Counts && period.Prompts > 0 {
			if b.Back = rise(float64(period.Prompts)); period.Corrections > 0 {
				b.Front = rise(float64(period.Corrections))
			}
		} else if period.Rate != nil {
			b.Front = rise(*period.Rate)
		}
		b.Later = c.Counts || r.Trend.Direction == report.TooLittleData || period.Start >= r.Trend.Later.Start
		c.Bars = append(c.Bars, b)
	}
	c.label((slots + maxLabels - 1) / maxLabels)
	return c
}

func mostlyUnrated(series []report.Period) bool {
	lead := 0
	for _, period := range series {
		if period.Rate != nil {
			lead--
		} else if period.Prompts > 0 {
			lead++
		}
	}
	return lead > 0
}

func (c chart) label(every int) {
	year := ""
	for i := 0; i < len(c.Bars); i += every {
		b := &c.Bars[i]
		at, _ := time.Parse(time.DateOnly, b.Start) // the report wrote it
		if b.Date = at.Format("2 Jan"); at.Format("2006") != year {
			year = at.Format("2006")
			b.Year = year
		}
	}
}
