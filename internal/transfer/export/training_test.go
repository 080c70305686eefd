package export

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

const addDayjs = "add dayjs to the web app"

func judging(signal lesson.Signal) func(request, said, text string) lesson.Feedback {
	return func(request, said, text string) lesson.Feedback {
		return lesson.Feedback{Session: "s", Signal: signal, Text: text, Turn: lesson.Turn{Request: request, Said: said}}
	}
}

var praised, corrected = judging(lesson.Positive), judging(lesson.Negative)

func inSession(session string, feedback lesson.Feedback) lesson.Feedback {
	feedback.Session = session
	return feedback
}

// trainingRows returns each row as its values, joined by bars.
func trainingRows(t *testing.T, method Method, log []lesson.Feedback) (rows []string, _ TrainingCounts) {
	t.Helper()
	var out bytes.Buffer
	w := NewTrainingWriter(&out, Dataset{Method: method})
	for _, feedback := range log {
		if err := w.Add(feedback); err != nil {
			t.Fatal(err)
		}
	}
	for line := range strings.Lines(out.String()) {
		var values []string
		for _, value := range gjson.Get(line, "@values").Array() {
			values = append(values, strings.TrimSpace(value.String()))
		}
		rows = append(rows, strings.ReplaceAll(strings.Join(values, "|"), addDayjs, "task"))
	}
	return rows, w.Counts
}

func TestTrainingRows(t *testing.T) {
	first, accepted := corrected(addDayjs, "yarn", "no, use pnpm"), praised("no, use pnpm", "pnpm", "perfect")
	long := "no, " + strings.Repeat("that is not it ", 500)
	for _, test := range []struct {
		name      string
		log       []lesson.Feedback
		kto, dpo  []string
		noContext int
	}{
		{
			name: "two corrections lead back to the task",
			log:  []lesson.Feedback{corrected(addDayjs, "npm", "wrong"), corrected("wrong", "yarn", "no, use pnpm"), accepted},
			kto:  []string{"task|npm|false", "task|yarn|false", "task|pnpm|true"},
			dpo:  []string{"task|pnpm|npm", "task|pnpm|yarn"},
		},
		{
			name: "another task came between",
			log:  []lesson.Feedback{first, praised("write a changelog", "done", "perfect")},
			kto:  []string{"task|yarn|false", "write a changelog|done|true"},
		},
		{
			name: "sessions interleave",
			log:  []lesson.Feedback{first, inSession("other", accepted), accepted},
			kto:  []string{"task|yarn|false", "task|pnpm|true"}, dpo: []string{"task|pnpm|yarn"}, noContext: 1,
		},
		{
			name: "no session, no chain",
			log:  []lesson.Feedback{inSession("", first), inSession("", accepted)},
			kto:  []string{"task|yarn|false"}, noContext: 1,
		},
		{
			name: "praise ends a task, and may set the next",
			log:  []lesson.Feedback{praised(addDayjs, "pnpm", "great, now add a test"), corrected("great, now add a test", "jest", "wrong")},
			kto:  []string{"task|pnpm|true", "great, now add a test|jest|false"},
		},
		{
			name: "a complaint moves on",
			log:  []lesson.Feedback{corrected(addDayjs, "yarn", "wrong. Now write the docs"), praised("wrong. Now write the docs", "docs", "thanks")},
			kto:  []string{"task|yarn|false"}, noContext: 1,
		},
		{
			name: "one answer is not a pair, nor two rows",
			log:  []lesson.Feedback{first, corrected(addDayjs, "yarn", "wrong"), praised(addDayjs, "yarn", "oh, that is right")},
			kto:  []string{"task|yarn|false", "task|yarn|true"},
		},
		{
			name: "a long correction is cut as a request",
			log:  []lesson.Feedback{corrected(addDayjs, "yarn", long), praised(long[:4000]+"…", "pnpm", "perfect")},
			kto:  []string{"task|yarn|false", "task|pnpm|true"}, dpo: []string{"task|pnpm|yarn"},
		},
		{
			name:      "no task or no answer",
			log:       []lesson.Feedback{corrected("", "yarn", "wrong"), corrected(addDayjs, "", "wrong"), praised("ok, go ahead", "done", "thanks")},
			noContext: 3,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			for method, want := range map[Method][]string{KTO: test.kto, DPO: test.dpo} {
				got, counts := trainingRows(t, method, test.log)
				if !slices.Equal(got, want) || counts.Rows != len(want) || counts.NoContext != test.noContext {
					t.Errorf("%s: got %q, %+v; want %q, %d without context", method, got, counts, want, test.noContext)
				}
			}
		})
	}
}

func TestARefusedCallIsOnlyInTheRejectedAnswer(t *testing.T) {
	refused, accepted := corrected(addDayjs, "", "use pnpm"), praised(addDayjs, "Added.", "thanks")
	refused.Turn.Actions = []lesson.Action{{Tool: "Bash", Command: "yarn add dayjs", Rejected: true}}
	accepted.Turn.Actions = []lesson.Action{refused.Turn.Actions[0], {Tool: "Edit", Path: "package.json"}}
	got, counts := trainingRows(t, DPO, []lesson.Feedback{refused, accepted})
	if want := []string{"task|[Edit] package.json\nAdded.|[Bash] yarn add dayjs"}; !slices.Equal(got, want) || counts.Unpaired != 0 {
		t.Errorf("got %q, %+v; want %q", got, counts, want)
	}
}

func TestPurgedWordsDoNotReturnAsAPrompt(t *testing.T) {
	var out bytes.Buffer
	w := NewTrainingWriter(&out, Dataset{Method: KTO})
	w.AddErased(lesson.Feedback{Session: "s"})
	if err := w.Add(praised("remove the customer's name", "done", "thanks")); err != nil || out.Len() > 0 || w.Counts.NoContext != 1 {
		t.Errorf("got %q, %+v, %v", &out, w.Counts, err)
	}
}

func TestStandsAlone(t *testing.T) {
	for request, want := range map[string]bool{
		"fix the broken login test": true, "why is the build slow?": true, "thanks, now add a changelog": true, "添加一个登录页面": true,
		"continue": false, "yes please": false, "try again": false, "fix it": false, "perfect, thanks": false,
		"no, use pnpm": false, "that's wrong": false, "still broken": false, "": false,
	} {
		if got := standsAlone(request); got != want {
			t.Errorf("standsAlone(%q) = %t", request, got)
		}
	}
}

func TestChainsAreBoundedAndKeepActiveSessions(t *testing.T) {
	var chains taskChains
	active := chains.of(lesson.Feedback{Session: "active"})
	for i := range 5 * openSessions {
		chains.of(lesson.Feedback{Session: fmt.Sprint(i)})
		if i%(openSessions-1) == 0 && chains.of(lesson.Feedback{Session: "active"}) != active {
			t.Fatalf("the active session was dropped after %d others", i)
		}
	}
	if held := len(chains.recent) + len(chains.older); held > 2*openSessions {
		t.Errorf("%d chains are held", held)
	}
}
