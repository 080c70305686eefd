package session

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "rlhf/internal/testenv/seeded"
)

func TestEachEventIsHandledOnceInAnyOrder(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	sessions := 0
	rapid.Check(t, func(t *rapid.T) {
		sessions++
		id, now := fmt.Sprint(sessions), time.Now()
		routes := rapid.SliceOfNDistinct(rapid.SampledFrom([]Route{Own, Plugin, Borrowed, BorrowedPlugin}), 1, 4, rapid.ID).Draw(t, "routes")
		for _, route := range routes {
			Arrival{Session: id, Event: "start", Route: route, At: now}.IsTwin()
		}
		left := map[string]int{}
		var arrivals []Arrival
		for _, event := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 1, 12).Draw(t, "events") {
			left[event]++
			for _, route := range routes {
				arrivals = append(arrivals, Arrival{id, event, route, now, event != "a"})
			}
		}
		for _, a := range rapid.Permutation(arrivals).Draw(t, "order") {
			if !a.IsTwin() {
				left[a.Event]--
			}
		}
		if left["a"] != 0 || left["b"] != 0 || left["c"] != 0 {
			t.Fatalf("events less those handled: %v", left)
		}
	})
}

func TestOfCallsSideBySideOneIsHandled(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	var handled atomic.Int32
	const events = 20
	for range events {
		var calls sync.WaitGroup
		for _, route := range []Route{Own, Plugin} {
			calls.Go(func() {
				if !(Arrival{Session: "s", Event: "prompt", Route: route, At: time.Now()}).IsTwin() {
					handled.Add(1)
				}
			})
		}
		calls.Wait()
	}
	if got := handled.Load(); got != events {
		t.Errorf("handled %d of %d", got, events)
	}
}

func TestARouteThatIsGoneExcusesNothingLater(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	now := time.Now()
	for _, a := range []Arrival{{"s", "go on", Plugin, now, false}, {"s", "go on", Own, now.Add(twinsWithin), false}, {"other", "go on", Own, now, false}} {
		if a.IsTwin() {
			t.Errorf("%+v was passed over", a)
		}
	}
}
