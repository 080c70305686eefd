package trace

import (
	"strings"
	"testing"
	"time"

	"rlhf/internal/project"
)

func TestTheTraceIsBoundedInSizeAndTime(t *testing.T) {
	t.Setenv("RLHF_HOME", t.TempDir())
	p, now := project.Project{Root: t.TempDir()}, time.Now()
	note := func(kind Kind) {
		if err := Note(p, Moment{Kind: kind, At: now, Session: "s", Text: strings.Repeat("long ", 500)}); err != nil {
			t.Fatal(err)
		}
	}
	note(Prompt)
	for range 2000 {
		note(Call)
	}
	moments, err := Read(p, now)
	if err != nil || len(moments) < 100 || len(moments) > 2*maxBytes/textChars || moments[len(moments)-1].Kind != Prompt && moments[0].Kind != Prompt {
		t.Fatalf("%d moments, which must include the prompt; %v", len(moments), err)
	}
	Sweep(now.Add(keepFor + time.Hour))
	if moments, _ := Read(p, now); len(moments) > 0 {
		t.Errorf("%d moments outlived the sweep", len(moments))
	}
}
