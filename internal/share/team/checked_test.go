package team

import (
	"slices"
	"strings"
	"testing"

	"rlhf/internal/lesson"
)

func noYarn() Shared {
	check := lesson.Check{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: "yarn"}}
	return Shared{ID: "a", Text: "Never use yarn", Guard: &lesson.Guard{Checks: []lesson.Check{check}}}
}

func TestAcceptedDigestsStand(t *testing.T) {
	shared := noYarn()
	shared.Within, shared.Cues, shared.Guard.Stops = []string{}, &lesson.Cues{Paths: []string{" "}}, []lesson.Example{}
	if checked, err := shared.Checked(); err != nil || checked.Digest() != "24e0085709c1de520b63d2cfc3439dbd" {
		t.Errorf("digest %s, %v", checked.Digest(), err)
	}
}

func TestWhatIsSharedIsVisibleAndSurvivesItsFile(t *testing.T) {
	shared := noYarn()
	shared.Within, shared.Cues = []string{"./apps/\u200bweb"}, &lesson.Cues{Requests: []string{"add\U000E0041 zod"}}
	shared.Guard.Stops = []lesson.Example{{Command: "cd apps/web\n\x1byarn\u202e add zod"}}
	checked, err := shared.Checked()
	if err != nil || checked.Within[0] != "apps/web/" || checked.Cues.Requests[0] != "add zod" || checked.Guard.Stops[0].Command != "cd apps/web\nyarn add zod" {
		t.Fatalf("%+v %+v %+v, %v", checked, checked.Cues, checked.Guard, err)
	}
	if shared.Cues.Requests[0] == "add zod" {
		t.Error("the lesson itself was changed")
	}
	dir := t.TempDir()
	if _, err := Write(dir, checked); err != nil {
		t.Fatal(err)
	}
	if read, faults := Read(dir); len(read) != 1 || read[0].Digest() != checked.Digest() {
		t.Errorf("read %+v, %v", read, faults)
	}
}

func TestBadListsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Shared){
		"21 cues":           func(s *Shared) { s.Cues = &lesson.Cues{Errors: slices.Repeat([]string{"e"}, 21)} },
		"at most 20":        func(s *Shared) { s.Guard.Passes = slices.Repeat([]lesson.Example{{Command: "ls"}}, 21) },
		"2000 characters":   func(s *Shared) { s.Guard.Stops = []lesson.Example{{Command: strings.Repeat("ls ", 700)}} },
		"an example needs":  func(s *Shared) { s.Guard.Stops = []lesson.Example{{Content: "yarn"}} },
		"\"../up\" is not":  func(s *Shared) { s.Guard.Within = []string{"../up"} },
		"\"~/home\" is not": func(s *Shared) { s.Within = []string{"~/home"} },
	} {
		shared := noYarn()
		spoil(&shared)
		if _, err := shared.Checked(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
