package web

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"rlhf/internal/app"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall"
	"rlhf/internal/report"
)

const (
	pageSize = 25
	maxHits  = 200
	// maxPage keeps an offset from overflowing.
	maxPage = 1 << 20
)

// listing is a page of lessons, with the links to its neighbours.
type listing struct {
	report.Page
	First, Last    int
	Previous, Next string
}

// paged fetches the page that was asked for, or the last if the list is shorter than that.
func paged(r *http.Request, fetch func(offset, limit int) (report.Page, error)) (listing, error) {
	query := r.URL.Query()
	n, _ := strconv.Atoi(query.Get("page"))
	n = min(max(n, 1), maxPage)
	page, err := fetch((n-1)*pageSize, pageSize)
	if last := max(1, (page.Total+pageSize-1)/pageSize); err == nil && n > last {
		n = last
		page, err = fetch((n-1)*pageSize, pageSize)
	}
	link := func(n int) string {
		query.Del("done")
		query.Set("page", strconv.Itoa(n))
		return r.URL.Path + "?" + query.Encode()
	}
	list := listing{Page: page, First: (n-1)*pageSize + 1, Last: (n-1)*pageSize + len(page.Entries)}
	if n > 1 {
		list.Previous = link(n - 1)
	}
	if list.Last < page.Total {
		list.Next = link(n + 1)
	}
	return list, err
}

type lessonsPage struct {
	List         listing
	Query, Scene string
	Status       lesson.Status
	Scenes       []string
	Statuses     []lesson.Status
}

func listLessons(r *http.Request, mem *app.App) (_ reply, err error) {
	page := lessonsPage{
		Query: strings.TrimSpace(r.FormValue("q")), Scene: r.FormValue("scene"), Scenes: mem.Scenes(),
		Status:   cmp.Or(lesson.Status(r.FormValue("status")), lesson.Active),
		Statuses: []lesson.Status{lesson.Active, lesson.Pending, lesson.ForSession, lesson.Archived, lesson.Forgotten, lesson.Superseded, lesson.Merged},
	}
	if err := memory.CheckChoice("status", &page.Status, page.Statuses); err != nil {
		return reply{}, badRequest{err}
	}
	page.List, err = paged(r, func(offset, limit int) (report.Page, error) {
		if page.Query == "" {
			return mem.Reporter.Browse(page.Status, page.Scene, offset, limit)
		}
		return search(mem, page, offset, limit)
	})
	return reply{Template: "lessons", Title: "Lessons", Data: page}, err
}

func search(mem *app.App, asked lessonsPage, offset, limit int) (report.Page, error) {
	wanted := report.Search{Text: asked.Query, Scene: asked.Scene, Status: asked.Status}
	// Recall knows no others.
	if asked.Status == lesson.Active {
		hits, err := mem.Recaller.Search(recall.Query{Text: asked.Query, Scene: asked.Scene, Limit: maxHits})
		if err != nil {
			return report.Page{}, err
		}
		for _, hit := range hits {
			wanted.Recalled = append(wanted.Recalled, hit.Entry)
		}
	}
	return mem.Reporter.Search(wanted, offset, limit)
}

type lessonPage struct {
	report.Detail
	Affected []lesson.Lesson
	// Form is what the edit form holds, and Problem is why that was not saved.
	Form    editForm
	Problem string
	// Stamps are those of the stored fields, and Newer the fields that changed under the form.
	Stamps map[string]string
	Newer  []lesson.Particular
	// Failures are the examples that the guard gets wrong.
	Failures   []guard.Failure
	Scenes     []string
	Types      []lesson.Type
	Severities []lesson.Severity
}

func newLessonPage(ctx context.Context, mem *app.App, id string) (lessonPage, error) {
	detail, err := mem.Show(ctx, id)
	scenes := mem.Scenes()
	// An imported lesson may have a scene that the vocabulary lacks.
	if !slices.Contains(scenes, detail.Scene) {
		scenes = append([]string{detail.Scene}, scenes...)
	}
	page := lessonPage{
		Detail: detail, Affected: mem.Reporter.Affected(detail.Lesson), Form: formOf(detail.Lesson),
		Scenes: scenes, Types: lesson.Types, Severities: lesson.Severities,
	}
	page.Stamps = page.Form.Stamps()
	if g := detail.Guard; g != nil && len(g.Stops)+len(g.Passes) > 0 {
		page.Failures = guard.Prove(*g, mem.Project.Worktree)
	}
	return page, err
}

func (p lessonPage) reply(status int) reply {
	return reply{Template: "lesson", Title: "Lesson " + p.ID, Data: p, status: status}
}

func showLesson(r *http.Request, mem *app.App) (reply, error) {
	page, err := newLessonPage(r.Context(), mem, r.PathValue("id"))
	return page.reply(http.StatusOK), err
}
