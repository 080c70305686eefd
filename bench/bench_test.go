package main

import (
	"slices"
	"testing"
	"time"

	"rlhf/internal/english/relate"
	"rlhf/internal/words"
)

func TestLessonsFollowTheSeed(t *testing.T) {
	first := newGenerator(1).lessons(50)
	if !slices.Equal(first, newGenerator(1).lessons(50)) || slices.Equal(first, newGenerator(2).lessons(50)) {
		t.Error("the lessons must depend on the seed, and on nothing else")
	}
}

func TestLessonsAreDistinctRules(t *testing.T) {
	texts := newGenerator(1).lessons(1000)
	var earlier []relate.Statement
	for _, text := range texts {
		statement := relate.Parse(text)
		for i, other := range earlier {
			if relation := relate.Compare(other, statement); relation != relate.Different {
				t.Fatalf("%q and %q are %v", texts[i], text, relation)
			}
		}
		earlier = append(earlier, statement)
	}
}

func TestSomeTermsAreCommonAndMostAreRare(t *testing.T) {
	holders := map[string]int{}
	for _, text := range newGenerator(1).lessons(1000) {
		for _, term := range slices.Compact(slices.Sorted(slices.Values(words.Terms(text)))) {
			holders[term]++
		}
	}
	common, rare := 0, 0
	for _, count := range holders {
		if count >= 150 {
			common++
		} else if count <= 2 {
			rare++
		}
	}
	if common < 3 || rare < len(holders)/2 {
		t.Errorf("%d common and %d rare terms of %d", common, rare, len(holders))
	}
}

func TestQuantile(t *testing.T) {
	times := []time.Duration{3 * time.Second, time.Second, 2 * time.Second}
	if median, p95 := quantile(times, 0.5), quantile(times, 0.95); median != 2000 || p95 != 3000 {
		t.Errorf("median %v, p95 %v", median, p95)
	}
}

func TestHookTargets(t *testing.T) {
	rows := []row{
		{Lessons: targetSize, Ratio: 9, PeakMB: 20, MedianMS: 1},
		{Lessons: targetSize, Model: true, Ratio: 7, PeakMB: 70, MedianMS: 10},
		{Lessons: targetSize, Model: true, Ratio: 7, PeakMB: 80, Scenario: "heavy"},
		{Lessons: largeSize, Model: true, MedianMS: 25},
		{Lessons: largeSize, Model: true, MedianMS: 31},
		{Lessons: largeSize},
		{Lessons: 1000, Model: true},
	}
	for i, want := range []string{
		"8×, 40 MB: missed", "8×, 80 MB: met", "8×, 80 MB: missed",
		"3× the time at 10000 (took 2.5×): met", "3× the time at 10000 (took 3.1×): missed", "", "",
	} {
		if got := (limits{keywordLimit, modelLimit}).judge(rows[i], rows).String(); got != want {
			t.Errorf("row %d: got %q, want %q", i, got, want)
		}
	}
}

func TestRelatedTasksDoNotRepeat(t *testing.T) {
	p, seen := project{lessons: newGenerator(1).lessons(200)}, map[string]bool{}
	for range p.lessons {
		task, _ := p.relatedTask()
		seen[task] = true
	}
	if len(seen) != len(p.lessons) {
		t.Errorf("%d different tasks of %d", len(seen), len(p.lessons))
	}
}

func TestEveryContestHasItsScenario(t *testing.T) {
	if _, err := (rivals{}).scenarios(); err != nil {
		t.Error(err)
	}
}
