package web

import (
	"strings"
	"testing"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

const markup = "<b>bold</b>"

// propose records a pending lesson that has markup wherever it can.
func (w world) propose(id, replaces string) {
	l := lesson.Lesson{
		Draft: lesson.Draft{Text: "Deploy " + id + " on Fridays"}, Source: lesson.FromUser, Status: lesson.Pending, Evidence: 1, Strength: 0.8,
		Quotes: []string{"quoted " + markup}, Within: []string{markup + "/"}, Cues: &lesson.Cues{Requests: []string{"cued " + markup}},
		Request: &lesson.Request{Why: "unsure " + markup, Replaces: []string{replaces}},
		Guard: &lesson.Guard{
			State: lesson.GuardProposed, Mode: lesson.Deny, Stops: []lesson.Example{{Command: "ship '" + markup + "'"}},
			Checks: []lesson.Check{{Kind: lesson.CommandCheck, Command: &lesson.Command{Program: "ship"}}},
		},
	}
	w.use(func(mem *app.App) error {
		s, err := store.Open(mem.Own.Dir(), store.Options{})
		if err != nil {
			return err
		}
		defer s.Close()
		l.FadesFrom, l.FirstSeen, l.LastSeen = mem.Now(), mem.Now(), mem.Now()
		return s.Update(w.Context(), func(tx *store.Tx) error {
			_, err := tx.Record(lesson.Event{Op: lesson.OpCreated, At: mem.Now(), ID: id, Lesson: &l})
			return err
		})
	})
}

func TestPendingLessonShowsWhyItWaits(t *testing.T) {
	w := newWorld(t)
	old := w.learn(lesson.FromUser, "Releases happen early in the week")
	w.propose("aaaa000001", old)
	review := w.get("/review", "unsure &lt;b&gt;", "quoted &lt;b&gt;", "replaces "+old)
	if strings.Contains(review, "Keep all") {
		t.Error("a proposal can be approved in bulk")
	}
	page := w.get("/lessons/aaaa000001", "quoted &lt;b&gt;", "cued &lt;b&gt;", "must stop", "only in &lt;b&gt;", "early in the week", `value="keep"`)
	if strings.Contains(review+page+w.get("/lessons?status=pending", "on Fridays"), markup) {
		t.Error("stored markup reached a page")
	}
	w.post("/review", "action=forget&id=aaaa000001")
	if dropped, stays := w.lesson("aaaa000001").Status, w.lesson(old).Status; dropped != lesson.Forgotten || stays != lesson.Active {
		t.Errorf("after a drop the proposal is %s, and the old lesson %s", dropped, stays)
	}
	w.propose("bbbb000002", old)
	w.post("/lessons/bbbb000002", "action=keep")
	if kept := w.lesson(w.lesson("bbbb000002").Successor); kept.Status != lesson.Active || w.lesson(old).Successor != kept.ID {
		t.Errorf("a kept proposal gave %+v", kept.Lesson)
	}
}
