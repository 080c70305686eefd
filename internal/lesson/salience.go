package lesson

import (
	"math"
	"time"
)

// The constants of salience.
const (
	HalfLife = 14 * 24 * time.Hour
	// ArchiveBelow is the salience at which a lesson has faded.
	ArchiveBelow = 0.05
	// RecallFrom is the least salience that a new session is told of.
	RecallFrom = 0.2
	// HighFrom is where statistics start to call salience high.
	HighFrom = 0.7

	minStrength = 0.3
	// evidenceGain is the share of the way to 1 that full-weight evidence adds.
	evidenceGain = 0.4
)

// Weight is how much one statement counts, from 0.3 to 1.
func Weight(signal Signal, intensity float64, standing bool) float64 {
	switch {
	case intensity > 0:
		return min(1, max(minStrength, intensity))
	case signal == Negative:
		return 0.8
	case standing:
		return 0.7
	default:
		return 0.5
	}
}

// Fades reports whether time wears the lesson down.
func (l Lesson) Fades() bool {
	return l.Status == ForSession || !l.Pinned && !l.Standing && !l.Enforced()
}

// Salience depends only on the evidence and the clock, so it is the same
// however often maintenance runs.
func (l Lesson) Salience(now time.Time) float64 {
	if l.Pinned {
		return 1
	}
	if !l.Fades() || now.Before(l.FadesFrom) {
		return l.provenStrength()
	}
	return l.provenStrength() * math.Exp2(-float64(now.Sub(l.FadesFrom))/float64(HalfLife))
}

// Rank orders lessons as their salience does at any one time, among those
// that fade or among those that do not. An index can therefore store it.
func (l Lesson) Rank() float64 {
	if l.Pinned {
		return 2
	}
	if !l.Fades() {
		return l.provenStrength()
	}
	return FadingRank(l.provenStrength(), l.FadesFrom)
}

// FadingRank is the rank of a fading lesson that has this salience at this time.
func FadingRank(salience float64, at time.Time) float64 {
	return math.Log2(max(salience, 1e-9)) + float64(at.Unix())/HalfLife.Seconds()
}

func (l *Lesson) strengthen(weight float64, at time.Time) {
	l.Strength += (1 - l.Strength) * evidenceGain * weight
	l.FadesFrom = later(l.FadesFrom, at)
}

// weaken is the inverse of strengthen.
func (l *Lesson) weaken(weight float64) {
	gain := evidenceGain * weight
	l.Strength = max(ArchiveBelow, (l.Strength-gain)/(1-gain))
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
