package main

import (
	"bufio"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/store/record"
)

const (
	feedbackPerLesson = 10
	jobPeakMB         = 500
	// linearSlack is how much more a job may cost per lesson in the larger store.
	linearSlack = 1.5
)

var scaleJobs = [][]string{{"index"}, {"maintain"}, {"export", "jsonl", "-o", "backup.jsonl"}}

// runScale times the long jobs once, and then every hook, in stores that have
// ten feedback records for each lesson. Its ratios are to the smallest store.
func runScale(opts options) ([]row, error) {
	projects, err := newProjects(opts, opts.model)
	if err != nil {
		return nil, err
	}
	var jobs []row
	for _, p := range projects {
		if err := p.addFeedback(); err != nil {
			return nil, err
		}
		for _, args := range scaleJobs {
			r, err := p.timeJob(args)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, r)
		}
	}
	hooks, err := measure(slices.Concat([]scenario{emptyProgram}, hookScenarios, toolScenarios), projects, opts.rounds)
	if err != nil {
		return nil, err
	}
	compareWithSmallest(jobs, func(r row, growth float64) *verdict {
		return &verdict{fmt.Sprintf("%g×, %d MB", growth*linearSlack, jobPeakMB), r.Ratio <= growth*linearSlack && r.PeakMB < jobPeakMB}
	})
	compareWithSmallest(hooks, func(r row, _ float64) *verdict { return &verdict{fmt.Sprint(mostGrowth, "×"), r.Ratio <= mostGrowth} })
	return append(jobs, hooks...), nil
}

// compareWithSmallest sets each row's ratio to the first of its scenario, and
// judges it by how much larger its store is.
func compareWithSmallest(rows []row, judge func(r row, growth float64) *verdict) {
	for i := range rows {
		smallest := rows[slices.IndexFunc(rows, func(r row) bool { return r.Scenario == rows[i].Scenario })]
		if rows[i].Ratio, rows[i].Target = rows[i].MedianMS/smallest.MedianMS, nil; rows[i].Lessons > smallest.Lessons {
			rows[i].Target = judge(rows[i], float64(rows[i].Lessons)/float64(smallest.Lessons))
		}
	}
}

// addFeedback writes the log itself, which is much quicker than a hook for each record.
func (p *project) addFeedback() error {
	path := filepath.Join(p.dir, storeFolder, store.FeedbackLog)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out, start := bufio.NewWriter(file), time.Now().AddDate(-1, 0, 0)
	for i := range feedbackPerLesson * len(p.lessons) {
		line, err := record.Encode(lesson.Feedback{
			ID: fmt.Sprintf("fb_%016x", p.text.random.Uint64()), At: start.Add(time.Duration(i) * time.Second),
			Signal: lesson.Negative, Text: "still failing: " + p.text.pick(p.lessons), Source: lesson.FromUser, Via: lesson.ViaPrompt,
			Host: p.host, Session: fmt.Sprint("past-", i/20), Labels: lesson.Labels{Scene: lesson.General},
			Turn: lesson.Turn{Request: p.text.pick(p.lessons), Said: p.text.pick(p.lessons)},
		})
		if err != nil {
			return errors.Join(err, file.Close())
		}
		_, _ = out.Write(line) // Flush reports the first error
	}
	return errors.Join(out.Flush(), file.Close())
}

// timeJob takes time and memory from one run, as a job dwarfs its launcher.
func (p *project) timeJob(args []string) (row, error) {
	s := &series{scenario: scenario{name: strings.Join(args[:min(2, len(args))], " ")}, project: p}
	started := time.Now()
	err := s.sampleMemory(trial{argv: append([]string{p.tools.rlhf}, args...), check: func([]byte) error { return nil }})
	s.times = []time.Duration{time.Since(started)}
	log.Printf("%s at %d lessons: %.1f s, %d MB", s.name, len(p.lessons), s.times[0].Seconds(), s.peak/1e6)
	return s.row(1), err
}
