package web

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

type reviewPage struct {
	listing
	// InUse can be kept at one stroke: a pending proposal takes a decision of its own.
	InUse    []memory.Entry
	Affected map[string][]lesson.Lesson
	// Action is where the forms go. It names the rows, so that the page after
	// an answer has the same ones, and no other moves under the pointer.
	Action string
	// Held is set on such a page, and Beyond counts the lessons that wait outside it.
	Held   bool
	Beyond int
}

func shownIDs(r *http.Request) []string {
	ids := strings.Fields(r.URL.Query().Get("shown"))
	return ids[:min(len(ids), pageSize)]
}

func reviewQueue(r *http.Request, mem *app.App) (reply, error) {
	list, err := paged(r, mem.Reporter.BrowseReview)
	page := reviewPage{listing: list, Affected: map[string][]lesson.Lesson{}, Beyond: list.Total}
	if ids := shownIDs(r); err == nil && len(ids) > 0 {
		page.Held = true
		page.Entries, err = entries(mem, ids)
	}
	var ids []string
	for _, e := range page.Entries {
		if ids = append(ids, e.ID); !e.AwaitsReview() {
			continue
		}
		if page.Beyond--; e.Status == lesson.Pending {
			page.Affected[e.ID] = mem.Reporter.Affected(e.Lesson)
		} else {
			page.InUse = append(page.InUse, e)
		}
	}
	page.Action = "/review?shown=" + url.QueryEscape(strings.Join(ids, " "))
	return reply{Template: "review", Title: "Review", Data: page}, err
}

func entries(mem *app.App, ids []string) (found []memory.Entry, _ error) {
	for _, id := range ids {
		if holder, l, err := mem.Find(id); err == nil {
			found = append(found, holder.Entry(l))
		} else if !errors.Is(err, lesson.ErrNotFound) {
			return nil, err
		}
	}
	return found, nil
}
