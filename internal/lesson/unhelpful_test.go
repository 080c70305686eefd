package lesson

import (
	"fmt"
	"testing"
)

func TestMarksRaiseTheBarButNeverOutOfReach(t *testing.T) {
	var l Lesson
	const bar = 0.4
	if got := l.RaisedBar(bar); got != bar {
		t.Fatalf("with no marks the bar is %v", got)
	}
	for i := range 2 * maxMarks {
		before := l.RaisedBar(bar)
		l.Apply(Event{Op: OpUnhelpful, Mark: &Mark{Occasion: RequestOccasion(fmt.Sprint("request", i))}})
		if after := l.RaisedBar(bar); after > before != (i < countedMarks) || after > 0.7 {
			t.Fatalf("mark %d took the bar from %v to %v", i+1, before, after)
		}
	}
	if len(l.Marks) != maxMarks {
		t.Errorf("%d marks are kept", len(l.Marks))
	}
}
