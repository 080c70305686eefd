package web

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"rlhf/internal/app"
	notices "rlhf/internal/learn/notice"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// A receipt is what one form did. An address names only its key, so that a
// link cannot put words on a page.
type receipt struct {
	Key string
	// Said is what was done, and Warnings what was not, or came of it.
	Said     string
	Warnings []string
	// At is the part of the page that shows it; "" is the top.
	At string

	page    url.URL
	changes []change
	// dismissed is the feedback that was marked as none.
	dismissed []lesson.Feedback
}

// A change is a lesson as it was, and the stamp that an action left it with.
type change struct {
	was   lesson.Lesson
	stamp string
}

// CanUndo reports whether the notice offers to take it back.
func (r *receipt) CanUndo() bool { return len(r.changes) > 0 }

func (r *receipt) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *receipt) reply() reply {
	to, query := r.page, r.page.Query()
	query.Set("done", r.Key)
	to.RawQuery, to.Fragment = query.Encode(), r.At
	return reply{redirect: to.String()}
}

func named(l lesson.Lesson) string { return "“" + words.Clip(l.Text, 80) + "”" }

const maxReceipts = 200

// receipts are the latest, for as long as the dashboard runs.
type receipts struct {
	mu  sync.Mutex
	all []*receipt
}

func (rs *receipts) add(r *receipt) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = append(rs.all[max(0, len(rs.all)+1-maxReceipts):], r)
}

func (rs *receipts) find(key string) *receipt {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if i := slices.IndexFunc(rs.all, func(r *receipt) bool { return r.Key == key }); i >= 0 {
		return rs.all[i]
	}
	return nil
}

// An action fills in a receipt, or else returns a page that says why not.
type action func(*http.Request, *app.App, *receipt) (*reply, error)

// submit runs an action once, however often one form of one page is sent.
func (s *Server) submit(run action) http.HandlerFunc {
	route := s.route(func(r *http.Request, mem *app.App) (reply, error) {
		done := &receipt{Key: rand.Text(), page: url.URL{Path: r.URL.Path, RawQuery: r.URL.RawQuery}}
		if r.PostForm.Has("once") {
			done.Key = digest(r.URL.Path, r.PostForm)
		}
		if first := s.receipts.find(done.Key); first != nil {
			return first.reply(), nil
		}
		if refusal, err := run(r, mem, done); err != nil {
			return reply{}, err
		} else if refusal != nil {
			return *refusal, nil
		}
		if guards := notices.Guards(mem.TakeGuardChanges()); len(guards) > 0 {
			done.warn("Note that %s.", strings.Join(guards, "; "))
		}
		s.receipts.add(done)
		return done.reply(), nil
	})
	return func(w http.ResponseWriter, r *http.Request) {
		// A second click drops the first request, which must not stop half way.
		route(w, r.WithContext(context.WithoutCancel(r.Context())))
	}
}

// undo takes back what a receipt records, for each lesson that is as it was left.
func (s *Server) undo(r *http.Request, mem *app.App, done *receipt) (*reply, error) {
	past := s.receipts.find(r.PostForm.Get("receipt"))
	if past == nil {
		return nil, badRequest{errors.New("that was too long ago to undo; open the lesson and change it there")}
	}
	done.page, done.At = past.page, past.At
	var back []lesson.Lesson
	for _, c := range past.changes {
		err := mem.Provided(asShown(c.stamp, rewrites(mem, c.was)), func() error {
			_, err := mem.PutBack(r.Context(), c.was)
			return err
		})
		if err != nil {
			done.warn("Not undone for %s: %v.", named(c.was), err)
			continue
		}
		back = append(back, c.was)
	}
	if len(back) == 0 {
		return nil, nil
	}
	done.Said = "Undone for " + names(back) + "."
	return nil, mem.Capturer.Readmit(r.Context(), past.dismissed)
}

// rewrites reports whether putting a lesson back would replace its quotes or
// cues, which is safe only if nothing has added to them.
func rewrites(mem *app.App, was lesson.Lesson) bool {
	_, l, err := mem.Find(was.ID)
	return err != nil || digest(l.Quotes, l.Cues) != digest(was.Quotes, was.Cues)
}

// names says which lessons are meant, by the first where there are several.
func names(lessons []lesson.Lesson) string {
	if len(lessons) == 1 {
		return named(lessons[0])
	}
	return named(lessons[0]) + " and " + words.Counted(len(lessons)-1, "other lesson")
}
