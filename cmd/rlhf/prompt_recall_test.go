package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/testenv"
)

const (
	cuedLessons = `{"text":"Amounts are integers in the smallest unit.","cues":{"requests":["add a discount to the cart","show the order total","calculate the sales tax"]}}
{"text":"Every string goes through t().","cues":{"requests":["change the button label","add a welcome message","reword the error banner"]}}
`
	amounts = "Amounts are integers"
)

func withCuedLessons(t *testing.T, model string) *scratch {
	t.Helper()
	s := newScratch(t)
	if model != "none" {
		s.env = []string{"RLHF_MODEL=" + testenv.Model(t, model)}
	}
	s.run(cuedLessons, "learn", "-")
	return s
}

func (s *scratch) recalls(prompt, text string) bool {
	return strings.Contains(s.hook("UserPromptSubmit", s.t.TempDir(), prompt), text)
}

func TestASampleRequestBringsItsLesson(t *testing.T) {
	log := "\n" + strings.Repeat("2026-01-05 10:00:01 WARN the button label of the error banner is missing\n", 200)
	const shapeless = "NAME READY STATUS RESTARTS AGE\napi-7d9f 0/1 CrashLoopBackOff 12 40m\nworker-55c 1/1 Running 0 2d\nproxy-1a 1/1 Running 0 9d\nPulling image from the registry\nBack-off restarting failed container"
	for _, model := range []string{"none", "fast", "better", "multilingual"} {
		t.Run(model, func(t *testing.T) {
			s := withCuedLessons(t, model)
			for prompt, recalled := range map[string]bool{
				"work out the sales tax for canada":               true,
				"work out the sales tax for canada" + log:         true,
				"work out the sales tax for canada\n" + shapeless: true,
				shapeless + "\nwork out the sales tax for canada": true,
				shapeless:                        false,
				"why does the docker build hang": false,
				"thanks, go on":                  false,
			} {
				if reply := s.hook("UserPromptSubmit", prompt, prompt); strings.Contains(reply, amounts) != recalled || strings.Contains(reply, "Every string") {
					t.Errorf("%.50q got %q", prompt, reply)
				}
			}
			if got := gjson.Get(s.run("", "query", "--json", "sales tax"), "0.text").Str; !strings.Contains(got, amounts) {
				t.Errorf("the query found %q", got)
			}
		})
	}
}

func TestARequestInOtherWordsIsRecalledAndExplained(t *testing.T) {
	s := withCuedLessons(t, "fast")
	if !s.recalls("let shoppers apply a coupon at checkout", amounts) {
		t.Fatal("the lesson did not come")
	}
	if why := s.run("", "why"); !strings.Contains(why, "add a discount to the cart") {
		t.Errorf("why says %s", why)
	}
}

func TestRequestsThatAreAddedLaterOrLoseTheirVectorsCount(t *testing.T) {
	const prompt = "give the customer their money back"
	s := withCuedLessons(t, "fast")
	s.run(`{"text":"Amounts are integers in the smallest unit.","cues":{"requests":["issue a refund to a buyer"]}}`, "learn", "-")
	if !s.recalls(prompt, amounts) {
		t.Error("the new request did not bring the lesson")
	}
	for _, name := range []string{"centres", "samples"} {
		files, _ := filepath.Glob(filepath.Join(s.dir, ".claude", "memory", "index", name+"-*.vectors"))
		if len(files) != 1 || os.Remove(files[0]) != nil {
			t.Fatalf("the %s are %v", name, files)
		}
		if !s.recalls(prompt, amounts) {
			t.Errorf("the lesson did not come once the %s were deleted", name)
		}
	}
}

func TestOneWordInCommonIsNotEnoughInALargeStore(t *testing.T) {
	const prompt = "rename the cart"
	s := withCuedLessons(t, "none")
	if !s.recalls(prompt, amounts) {
		t.Fatal("the word did not bring the lesson in a small store")
	}
	var crowd strings.Builder
	for i := range 300 {
		fmt.Fprintf(&crowd, `{"text":"Service s%d listens on port %d."}`+"\n", i, 4000+i)
	}
	s.run(crowd.String(), "learn", "-")
	if s.recalls(prompt, amounts) || !s.recalls("the order total is off", amounts) {
		t.Error("in a large store one word should not bring the lesson, and two should")
	}
}
