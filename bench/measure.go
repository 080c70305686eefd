package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"strconv"
	"time"
)

// scenario is a row of the table. Its prepare does any untimed work, and
// returns the process to measure.
type scenario struct {
	name    string
	limits  limits
	prepare func(*project) (trial, error)
}

// trial is one cold process.
type trial struct {
	argv  []string
	stdin []byte
	check check
	// env adds to the project's variables.
	env []string
}

// check says, from its output, whether a process failed to do its job.
type check func(stdout []byte) error

// memoryRounds come first and are not timed, as their launcher would count.
// They also warm the file cache.
const memoryRounds = 3

// series collects one scenario's figures in one project.
type series struct {
	scenario
	project *project
	times   []time.Duration
	peak    int64
}

// measure takes the scenarios and sizes in turn, so that noise hits all alike.
// The first scenario is the baseline of the ratios.
func measure(suite []scenario, projects []*project, rounds int) ([]row, error) {
	var all []*series
	for _, p := range projects {
		for _, s := range suite {
			all = append(all, &series{scenario: s, project: p})
		}
	}
	log.Printf("running %d rounds", rounds)
	for round := range memoryRounds + rounds {
		for _, s := range all {
			sample := s.sampleTime
			if round < memoryRounds {
				sample = s.sampleMemory
			}
			t, err := s.prepare(s.project)
			if err == nil {
				err = sample(t)
			}
			if err != nil {
				return nil, fmt.Errorf("%s, at %d lessons: %w", s.name, len(s.project.lessons), err)
			}
		}
	}
	var rows []row
	for ofProject := range slices.Chunk(all, len(suite)) {
		for _, s := range ofProject {
			rows = append(rows, s.row(quantile(ofProject[0].times, 0.5)))
		}
	}
	for i, s := range all {
		rows[i].Target = s.limits.judge(rows[i], rows)
	}
	return rows, nil
}

func (s *series) sampleTime(t trial) error {
	// The first process after a pause or heavy work starts slower, which would
	// count against whichever scenario comes next, and flatter every ratio.
	if _, _, err := s.project.run(nil, s.project.tools.empty); err != nil {
		return err
	}
	started := time.Now()
	stdout, _, err := s.project.runWith(t.env, t.stdin, t.argv...)
	s.times = append(s.times, time.Since(started))
	return errors.Join(err, s.project.verify(t, stdout))
}

func (s *series) sampleMemory(t trial) error {
	stdout, stderr, err := s.project.runWith(t.env, t.stdin, append([]string{s.project.tools.peak}, t.argv...)...)
	if err != nil {
		return err
	}
	peak, err := strconv.ParseInt(string(stderr[bytes.LastIndexByte(stderr, '\n')+1:]), 10, 64)
	s.peak = max(s.peak, peak)
	return errors.Join(err, s.project.verify(t, stdout))
}

// untimed runs a trial that only sets the scene, unless making it failed.
func (p *project) untimed(t trial, err error) error {
	if err != nil {
		return err
	}
	stdout, _, err := p.runWith(t.env, t.stdin, t.argv...)
	return errors.Join(err, p.verify(t, stdout))
}

func (p *project) verify(t trial, stdout []byte) error {
	return errors.Join(p.checkFailureLog(), t.check(stdout))
}

func (s *series) row(baseline float64) row {
	r := newRow(s.name, s.times, baseline)
	r.Lessons, r.Model, r.PeakMB = len(s.project.lessons), s.project.model != "", float64(s.peak)/1e6
	return r
}

// quantile returns the nearest-rank quantile, in milliseconds.
func quantile(times []time.Duration, q float64) float64 {
	rank := int(math.Ceil(q * float64(len(times))))
	return slices.Sorted(slices.Values(times))[rank-1].Seconds() * 1000
}
