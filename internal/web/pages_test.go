package web

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
	"rlhf/internal/store"
	_ "rlhf/internal/store/sqlite"
)

func TestEmptyProject(t *testing.T) {
	w := newWorld(t)
	w.get("/", "Nothing is recorded", "rlhf backfill")
	w.get("/lessons?page=9", "No active lessons")
	w.get("/lessons?q=anything", "No active lessons")
	w.get("/review", "Nothing to review")
	w.expect(w.request("/lessons/abc", ""), http.StatusNotFound, "no such lesson")
	w.expect(w.request("/lessons?status=odd", ""), http.StatusBadRequest, "choose one of")
}

func TestLessonActions(t *testing.T) {
	w := newWorld(t)
	id := w.learn(lesson.FromUser, "Never use yarn here")
	for _, c := range []struct {
		action string
		holds  func(report.Detail) bool
	}{
		{"pin", func(d report.Detail) bool { return d.Pinned }},
		{"unpin", func(d report.Detail) bool { return !d.Pinned }},
		{"guard-off", func(d report.Detail) bool { return !d.Enforced() }},
		{"guard-on", func(d report.Detail) bool { return d.Enforced() }},
		{"forget", func(d report.Detail) bool { return d.Status == lesson.Forgotten }},
		{"restore", func(d report.Detail) bool { return d.Status == lesson.Active }},
	} {
		w.get(w.post("/lessons/"+id, "action="+c.action), `role="status"`)
		if !c.holds(w.lesson(id)) {
			t.Errorf("%s had no effect", c.action)
		}
	}
	w.expect(w.request("/lessons/"+id, "action=odd"), http.StatusBadRequest, "unknown action")
}

func TestEdit(t *testing.T) {
	w := newWorld(t)
	id := w.learn(lesson.FromUser, "Keep invoices in cents")
	form := "action=edit&type=fact&severity=high&tags=money,+billing,&scene=" + w.lesson(id).Scene
	w.post("/lessons/"+id, form+"&text=Keep+prices%0D%0Ain+cents")
	got := w.lesson(id)
	if got.Text != "Keep prices in cents" || got.Type != lesson.Fact || got.Severity != lesson.High || len(got.Tags) != 2 || got.Standing {
		t.Errorf("edited to %+v", got.Lesson)
	}
	long := strings.Repeat("word", lesson.MaxLessonChars)
	w.expect(w.request("/lessons/"+id, form+"&text="+long), http.StatusUnprocessableEntity, "Not saved", long)
}

func TestReviewTouchesOnlyWhatWasShown(t *testing.T) {
	w := newWorld(t)
	var ids []string
	for _, text := range []string{"Keep invoices in cents", "Write dates in UTC", "Name tables in the plural", "Log with slog", "Prefer small commits"} {
		ids = append(ids, w.learn(lesson.FromAgent, text))
	}
	w.get("/review", "Keep all 5 shown", "an agent worded it")
	w.post("/review", "action=keep&id="+ids[0]+"&id="+ids[1])
	w.post("/review", "action=forget&id="+ids[2])
	w.get(w.post("/review", "action=dismiss&id="+ids[3]), "Keep all 1 shown", "Prefer small commits")
	w.get("/lessons?status=forgotten", "of 2<", "plural", "slog")
}

// fill records n lessons, spread over both sides of the index's order.
func (w world) fill(n int) {
	w.use(func(mem *app.App) error {
		s, err := store.Open(mem.Own.Dir(), store.Options{})
		if err != nil {
			return err
		}
		defer s.Close()
		now := mem.Now()
		return s.Update(w.Context(), func(tx *store.Tx) error {
			for i := range n {
				l := lesson.Lesson{
					ID: fmt.Sprintf("%012x", i), Draft: lesson.Draft{Text: fmt.Sprintf("Service s%d reads queue q%d", i, i%997), Standing: i%3 == 0},
					Type: lesson.Fact, Labels: lesson.Labels{Scene: lesson.General}, Source: lesson.FromUser, Status: lesson.Active,
					Evidence: 1, Strength: 0.5, FadesFrom: now, FirstSeen: now, LastSeen: now,
				}
				if _, err := tx.Record(lesson.Event{Op: lesson.OpCreated, At: now, ID: l.ID, Lesson: &l}); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func TestPagesShowEachLessonOnce(t *testing.T) {
	w := newWorld(t)
	w.fill(60)
	link := regexp.MustCompile(`href="/lessons/(\w+)"`)
	for _, path := range []string{"/lessons?", "/lessons?scene=general&", "/review?"} {
		shown, seen := 0, map[string]bool{}
		for page := 1; page <= 3; page++ {
			for _, match := range link.FindAllStringSubmatch(w.get(fmt.Sprint(path, "page=", page), "of 60"), -1) {
				shown, seen[match[1]] = shown+1, true
			}
		}
		if shown != 60 || len(seen) != 60 {
			t.Errorf("%s shows %d lessons, %d different", path, shown, len(seen))
		}
		w.get(path+"page=99999999999999999999", "51–60 of 60")
	}
	w.get("/", "No prompts were counted", "60 not yet needed")
}

func TestVerdictFollowsTheTrend(t *testing.T) {
	for direction, want := range map[report.Direction]string{
		report.Falling: "fell", report.Rising: "rose", report.NoClearChange: "No clear change", report.TooLittleData: "too early",
	} {
		if got, _ := verdict(report.Trend{Direction: direction}); !strings.Contains(got, want) {
			t.Errorf("%s: %q", direction, got)
		}
	}
}

func BenchmarkPagesAt100000Lessons(b *testing.B) {
	w := newWorld(b)
	w.fill(100_000)
	w.get("/") // the first request also writes the legacy views
	for _, page := range [][2]string{
		{"overview", "/"}, {"first", "/lessons"}, {"last", "/lessons?page=4000"}, {"scene", "/lessons?scene=general"},
		{"search", "/lessons?q=queue+q42"}, {"lesson", "/lessons/00000000abcd"}, {"review", "/review"},
	} {
		b.Run(page[0], func(b *testing.B) {
			w := world{b, w.Server}
			for b.Loop() {
				w.get(page[1])
			}
		})
	}
	b.Run("pin", func(b *testing.B) {
		w, actions := world{b, w.Server}, []string{"pin", "unpin"}
		for i := 0; b.Loop(); i++ {
			w.post("/lessons/00000000abcd", "action="+actions[i%2])
		}
	})
}

func TestAnEditSaysWhatItDidToTheGuard(t *testing.T) {
	w := newWorld(t)
	id := w.learn(lesson.FromUser, "Never use yarn")
	form := "action=edit&type=fact&severity=high&scene=" + w.lesson(id).Scene
	w.get(w.post("/lessons/"+id, form+"&text=Yarn+has+caused+trouble"), "Saved.", "no longer acts", "it is paused")
}
