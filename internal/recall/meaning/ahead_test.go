package meaning

import (
	"slices"
	"testing"
)

func TestAheadWorksOnce(t *testing.T) {
	var runs []int
	for i := range 100 {
		wait := ahead(func() { runs = append(runs, i) })
		wait()
		wait()
	}
	if len(runs) != 100 || !slices.IsSorted(runs) {
		t.Errorf("runs = %v, want each of 0 to 99 in turn", runs)
	}
}

func TestAheadKeepsAPanicForWhoWaits(t *testing.T) {
	started := make(chan struct{})
	wait := ahead(func() {
		close(started)
		panic("broken")
	})
	<-started
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v, want the work's panic", cause)
		}
	}()
	wait()
}
