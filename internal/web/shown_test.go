package web

import (
	"context"
	"errors"
	"fmt"
	"math/rand"
	"net/http"
	"net/url"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/quick"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/store/erase"
)

func (w world) say(text, session string) (captured *memory.Captured) {
	w.use(func(mem *app.App) (err error) {
		captured, err = mem.Capturer.Capture(w.Context(), english.Read(text), lesson.Feedback{Via: lesson.ViaPrompt, Source: lesson.FromUser, Session: session})
		return err
	})
	return captured
}

// undo presses Undo on the page at an address.
func (w world) undo(address string) string {
	w.Helper()
	page, _ := url.Parse(address)
	w.get(page.RequestURI(), ">Undo<")
	return w.post("/undo", "receipt="+page.Query().Get("done"))
}

// replay throws the index away, so that what follows is read from the logs.
func (w world) replay() {
	var index string
	w.use(func(mem *app.App) error { index = mem.Own.Path(store.IndexDir); return nil })
	if err := os.RemoveAll(index); err != nil {
		w.Fatal(err)
	}
}

func TestUndoPutsEverythingBack(t *testing.T) {
	w := newWorld(t)
	id := w.say("Never use yarn here", "one").Outcomes[0].Lesson.ID
	was := w.lesson(id)
	for _, form := range []string{
		"keep", "forget", "dismiss", "pin", "guard-off", "edit&text=Yarn+has+caused+trouble&tags=odd",
		"edit&standing=on&folders=web&quotes=no+yarn+at+all&errors=ENOENT&stops=yarn+add",
	} {
		done := w.post("/lessons/"+id, "action="+form+"&seen="+stamp(was.Lesson))
		w.get(w.undo(done), "Undone for “Never use yarn here")
		for range 2 {
			if got := w.lesson(id); stamp(got.Lesson) != stamp(was.Lesson) || got.Reviewed || lesson.WasKept(got.History) || got.Evidences[0].Machine {
				t.Fatalf("%s, undone, left %+v", form, got)
			}
			w.replay()
		}
	}
	if w.say("Never use yarn here", "two"); w.lesson(id).Evidence != 2 {
		t.Error("the words are still dismissed")
	}
}

func TestUndoOfAKeptProposal(t *testing.T) {
	w := newWorld(t)
	old := w.learn(lesson.FromUser, "Releases happen early in the week")
	w.propose("aaaa000001", old)
	for range 2 {
		done := w.post("/review", "action=keep&id=aaaa000001")
		kept := w.lesson("aaaa000001").Successor
		if w.lesson(kept).Status != lesson.Active {
			t.Fatal("the proposal was not carried out")
		}
		w.undo(done)
		if got := fmt.Sprintln(w.lesson("aaaa000001").Status, w.lesson(kept).Status, w.lesson(old).Status); got != "pending forgotten active\n" {
			t.Fatal(got)
		}
	}
}

func TestNothingIsDoneToWhatWasNotShown(t *testing.T) {
	w := newWorld(t)
	id := w.say("Never use yarn here", "one").Outcomes[0].Lesson.ID
	seen := "&id=" + id + "&seen=" + stamp(w.lesson(id).Lesson)
	w.say("never use yarn here!", "two")
	w.get(w.post("/review", "action=dismiss"+seen), "more was said about it")
	pinned := w.post("/lessons/"+id, "action=pin")
	w.post("/lessons/"+id, "action=edit&standing=on&text=Never+use+bower")
	w.get(w.post("/review", "action=forget"+seen), "it has changed")
	w.get(w.undo(pinned), "Not undone")
	if got := w.lesson(id); got.Status != lesson.Active || got.Text != "Never use bower" || got.Evidences[1].Machine {
		t.Errorf("left %+v", got)
	}
	w.post("/lessons/"+id, "action=forget")
	if page := w.get("/lessons/"+id) + w.get("/lessons?status=forgotten"); strings.Contains(page, "guard on") {
		t.Error("a forgotten lesson shows its guard as on")
	}
}

func TestBadParticularsAreRefusedAndKeptInTheForm(t *testing.T) {
	w := newWorld(t)
	id := w.learn(lesson.FromUser, "Keep invoices in cents")
	for field, want := range map[string]string{
		"folders=../elsewhere": "not a folder of the project", "quotes=cents": "too short", "stops=make": "has no guard",
		`passes={"edit`: "not whole JSON", "paths=" + strings.Repeat("a%0A", 21): "the limit is 20",
	} {
		w.expect(w.request("/lessons/"+id, "action=edit&errors=typed+with+care&"+field), http.StatusUnprocessableEntity, want, "typed with care")
	}
}

func TestAPurgeErasesEditedParticulars(t *testing.T) {
	w := newWorld(t)
	id := w.learn(lesson.FromUser, "Never use yarn here")
	w.post("/lessons/"+id, "action=edit&quotes=my+zebra+says+so&folders=zebra&requests=feed+zebra&passes=echo+zebra")
	w.undo(w.post("/lessons/"+id, "action=edit&quotes=&folders="))
	w.get("/lessons/"+id, "my zebra says so", "zebra/", "feed zebra", "echo zebra")
	w.use(func(mem *app.App) error {
		_, purgeErr := mem.PurgeEverywhere(w.Context(), id, func(context.Context, *erase.Erasure) error { return nil })
		journal, err := os.ReadFile(mem.Own.Path(store.Journal))
		if strings.Contains(string(journal), "zebra") {
			t.Errorf("the journal still has:\n%s", journal)
		}
		return errors.Join(purgeErr, err)
	})
}

func TestEveryExampleSurvivesTheForm(t *testing.T) {
	pieces := []string{"", "", "", "", "a.go", "read: x", " ", "\n", adding, onBranch, changed, ", ", `{"`, "é\t"}
	survives := func(picks [9][2]uint8) bool {
		var e lesson.Example
		if count := picks[8][1] % 6; count == 1 || count == 2 {
			e.Changed = make([]string, count)
		}
		for i, field := range e.Fields() {
			if picks[i][0]%3 == 0 {
				*field = pieces[int(picks[i][0])%len(pieces)] + pieces[int(picks[i][1])%len(pieces)]
			}
		}
		read, err := parseExamples(items(exampleLine(e), "\n"))
		return reflect.DeepEqual(e, lesson.Example{}) || err == nil && reflect.DeepEqual(*read, []lesson.Example{e})
	}
	if err := quick.Check(survives, &quick.Config{MaxCount: 5000, Rand: rand.New(rand.NewSource(1))}); err != nil {
		t.Error(err)
	}
}

func TestSearch(t *testing.T) {
	w := newWorld(t)
	w.fill(300)
	long := w.learn(lesson.FromUser, "Each consumer of a queue needs an integration test with a dead letter fixture and retries")
	w.post("/lessons/"+long, "action=edit&scene=testing")
	w.post("/lessons/000000000007", "action=forget")
	for query, want := range map[string]string{
		"q=queue&scene=testing": "1–1 of 1<", "q=queue+reads+dead+letter&scene=testing": long, "q=queue": "of 300<", "q=integ+fixt": long, "q=" + long[:6]: long,
		"q=queues&status=forgotten": "Service s7 ", "q=s7&status=forgotten": "selected>forgotten", "q=tegration": "No active lessons",
	} {
		w.get("/lessons?"+query, want)
	}
}
