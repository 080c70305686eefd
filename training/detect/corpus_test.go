package main

import (
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/english/detect"
	"rlhf/internal/lesson"
)

func TestParse(t *testing.T) {
	e, err := parse("-r\tno\\nuse tabs\tDone.")
	if err != nil || e.signal != lesson.Negative || !e.rule || e.text != "no\nuse tabs" || e.turn.Said != "Done." {
		t.Errorf("got %+v, %v", e, err)
	}
	for _, line := range []string{"x\ttext", "- text", "+\t"} {
		if _, err := parse(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

// This fails when the features change and the heads are not retrained.
func TestShippedHeadsFitTheCorpus(t *testing.T) {
	all, err := readCorpus("corpus")
	if err != nil {
		t.Fatal(err)
	}
	right := filter(all, func(e *example) bool {
		return detect.Classify(english.Read(e.text), e.turn, e.vector).Signal == e.signal
	})
	if len(right) < len(all)*80/100 {
		t.Errorf("%d of %d are right: run `go run ./training/detect`", len(right), len(all))
	}
}
