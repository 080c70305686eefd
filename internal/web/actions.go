package web

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

// confirmation is what is said after a button's action, with a place for the lessons.
func confirmation(button string) (string, error) {
	format, known := map[string]string{
		"pin":       "Pinned %s. It will not fade, and comes first in a new session.",
		"unpin":     "Unpinned %s.",
		"forget":    "Forgotten: %s. It is listed under the status “forgotten”.",
		"restore":   "Restored %s.",
		"guard-on":  "Switched on the guard of %s.",
		"guard-off": "Switched off the guard of %s. The lesson is still recalled.",
		"keep":      "Kept %s.",
		"dismiss":   "Marked as not feedback: %s. Its words will not be captured again.",
	}[button]
	if !known {
		return "", badRequest{fmt.Errorf("unknown action %q", button)}
	}
	return format, nil
}

// press does what a button asks of one lesson, and returns the lesson that results.
func press(ctx context.Context, mem *app.App, button, id string) (memory.Entry, error) {
	switch button {
	case "pin", "unpin":
		return mem.Pin(ctx, id, button == "pin")
	case "forget":
		return mem.Forget(ctx, id)
	case "restore":
		return mem.Restore(ctx, id)
	case "guard-on":
		return mem.SetGuard(ctx, id, lesson.GuardOn, "")
	case "guard-off":
		return mem.SetGuard(ctx, id, lesson.GuardOff, "")
	case "keep":
		return mem.Keep(ctx, id)
	}
	_, err := mem.Capturer.Dismiss(ctx, id)
	return memory.Entry{}, err
}

// act presses a button for a lesson that still has the stamp that was seen, and
// notes how to undo that. It returns the lesson as it was.
func act(ctx context.Context, mem *app.App, done *receipt, button, id, seen string) (lesson.Lesson, error) {
	before, err := mem.Reporter.Show(id)
	if err != nil {
		return lesson.Lesson{}, err
	}
	was, affected := before.Lesson, mem.Reporter.Affected(before.Lesson)
	check := func(l lesson.Lesson) error {
		if was = l; button == "keep" && !l.InForce() && l.Status != lesson.Pending {
			return fmt.Errorf("it is %s, and so out of use", l.Status)
		}
		return asShown(seen, button == "dismiss")(l)
	}
	var result memory.Entry
	err = mem.Provided(check, func() (err error) {
		result, err = press(ctx, mem, button, was.ID)
		return err
	})
	switch {
	case err != nil:
		return was, err
	case button == "keep" && was.Status == lesson.Pending:
		return was, done.noteApproval(mem, was, result.Lesson, affected)
	case button == "dismiss":
		done.dismissed = append(done.dismissed, slices.DeleteFunc(before.Evidences, func(f lesson.Feedback) bool { return f.Machine })...)
	}
	return was, done.note(mem, was)
}

// note records a lesson as it was, if it is now otherwise.
func (r *receipt) note(mem *app.App, was lesson.Lesson) error {
	_, l, err := mem.Find(was.ID)
	if err == nil && (stamp(l) != stamp(was) || l.Reviewed != was.Reviewed) {
		r.changes = append(r.changes, change{was, stamp(l)})
	}
	return err
}

// noteApproval records all that came of keeping a proposal.
func (r *receipt) noteApproval(mem *app.App, proposal, kept lesson.Lesson, affected []lesson.Lesson) error {
	undone := []lesson.Lesson{proposal}
	if !proposal.Request.Retracts {
		holder, _, err := mem.Find(kept.ID)
		if err != nil {
			return err
		}
		if !kept.InForce() {
			r.warn("It is %s, and so out of use; see lesson %s.", kept.Status, kept.ID)
			return nil
		}
		if proposal.Request.SameAs != "" || proposal.Request.Everywhere || kept.Evidence > proposal.Evidence {
			r.warn("It went into lesson %s, %s. To take it back, change that lesson.", kept.ID, named(kept))
			return nil
		}
		replaced, err := holder.Predecessors(kept.ID)
		if err != nil {
			return err
		}
		for _, l := range replaced {
			if !slices.ContainsFunc(affected, func(other lesson.Lesson) bool { return other.ID == l.ID }) {
				l.Status = lesson.Active
				affected = append(affected, l)
			}
		}
		kept.Status = lesson.Forgotten
		undone = append(undone, kept)
	}
	for _, was := range append(undone, affected...) {
		if err := r.note(mem, was); err != nil {
			return err
		}
	}
	return nil
}

func changeLesson(r *http.Request, mem *app.App, done *receipt) (*reply, error) {
	button := r.PostForm.Get("action")
	if button == "edit" {
		return editLesson(r, mem, done)
	}
	if strings.HasPrefix(button, "guard-") {
		done.At = "guard"
	}
	return nil, actOnEach(r, mem, done, []string{r.PathValue("id")})
}

// answerReview acts on the ids in the form, so never on a lesson that arrived
// after the page was shown.
func answerReview(r *http.Request, mem *app.App, done *receipt) (*reply, error) {
	ids := r.PostForm["id"]
	if len(ids) == 1 && !r.PostForm.Has("all") && slices.Contains(shownIDs(r), ids[0]) {
		done.At = "row-" + ids[0]
	}
	return nil, actOnEach(r, mem, done, ids)
}

func actOnEach(r *http.Request, mem *app.App, done *receipt, ids []string) error {
	button, stamps := r.PostForm.Get("action"), slices.Concat(r.PostForm["seen"], make([]string, len(ids)))
	format, err := confirmation(button)
	if err != nil {
		return err
	}
	var changed []lesson.Lesson
	for i, id := range ids {
		switch was, err := act(r.Context(), mem, done, button, id, stamps[i]); {
		case err == nil:
			changed = append(changed, was)
		case was.ID == "" && len(ids) == 1:
			return err
		case was.ID == "":
			done.warn("Nothing was done to lesson %s: %v.", id, err)
		case isStale(err):
			done.warn("Nothing was done to %s: %v. Look at it again.", named(was), err)
		case len(ids) == 1 && stamps[i] == "":
			return badRequest{err}
		default:
			done.warn("Nothing was done to %s: %v.", named(was), err)
		}
	}
	if len(changed) > 0 {
		done.Said = fmt.Sprintf(format, names(changed))
	}
	return nil
}
