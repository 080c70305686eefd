package web

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
)

// act does what a button asks of one lesson.
func act(ctx context.Context, mem *app.App, action, id string) (err error) {
	switch action {
	case "pin", "unpin":
		_, err = mem.Pin(ctx, id, action == "pin")
	case "forget":
		_, err = mem.Forget(ctx, id)
	case "restore":
		_, err = mem.Restore(ctx, id)
	case "guard-on":
		_, err = mem.SetGuard(ctx, id, lesson.GuardOn, "")
	case "guard-off":
		_, err = mem.SetGuard(ctx, id, lesson.GuardOff, "")
	case "keep":
		_, err = mem.Keep(ctx, id)
	case "dismiss":
		_, err = mem.Capturer.Dismiss(ctx, id)
	default:
		err = fmt.Errorf("unknown action %q", action)
	}
	if err != nil {
		return badRequest{err}
	}
	return nil
}

// notice confirms an action. The address names only the action, so that a link
// cannot put words on the page.
func notice(action string) string {
	return map[string]string{
		"pin":       "Pinned. It will not fade, and comes first in a new session.",
		"unpin":     "Unpinned.",
		"forget":    "Forgotten. It is listed under the status “forgotten”, and can be restored.",
		"restore":   "Restored.",
		"guard-on":  "The guard is on.",
		"guard-off": "The guard is off. The lesson is still recalled.",
		"keep":      "Kept.",
		"dismiss":   "Marked as not feedback. Those words will not be captured again.",
		"edit":      "Saved.",
	}[action]
}

func changeLesson(r *http.Request, mem *app.App) (reply, error) {
	id, action := r.PathValue("id"), r.PostForm.Get("action")
	done := reply{redirect: "/lessons/" + url.PathEscape(id) + "?done=" + url.QueryEscape(action)}
	if action != "edit" {
		return done, act(r.Context(), mem, action, id)
	}
	page, err := newLessonPage(r.Context(), mem, id)
	if err != nil {
		return reply{}, err
	}
	page.Form = readForm(r.PostForm)
	edit := page.Form.changesFrom(formOf(page.Lesson))
	if edit == (lesson.Edit{}) {
		return done, nil
	}
	if _, err := mem.Edit(r.Context(), page.ID, edit); err != nil {
		page.Problem = err.Error()
		return page.reply(http.StatusUnprocessableEntity), nil
	}
	return done, nil
}

// answerReview acts on the ids in the form, so never on a lesson that arrived
// after the page was shown.
func answerReview(r *http.Request, mem *app.App) (reply, error) {
	action := r.PostForm.Get("action")
	for _, id := range r.PostForm["id"] {
		if err := act(r.Context(), mem, action, id); err != nil {
			return reply{}, err
		}
	}
	query := r.URL.Query()
	query.Set("done", action)
	return reply{redirect: "/review?" + query.Encode()}, nil
}
