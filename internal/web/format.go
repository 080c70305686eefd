package web

import (
	"fmt"
	"strconv"
	"time"

	"rlhf/internal/report"
)

// number groups the digits of a count.
func number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", number(n/1000), n%1000)
}

func rate(f report.Figures) string {
	if f.Rate == nil {
		return "–"
	}
	return fmt.Sprintf("%.0f", *f.Rate)
}

// day writes out a report's date.
func day(date string) string {
	at, err := time.Parse(time.DateOnly, date)
	if err != nil {
		return date
	}
	return at.Format("2 Jan 2006")
}

func when(at time.Time) string {
	if at.IsZero() {
		return "undated"
	}
	return at.Local().Format("2 Jan 2006, 15:04 MST")
}

// share writes a fraction as an SVG length.
func share(fraction float64) string { return fmt.Sprintf("%.2f%%", 100*fraction) }
