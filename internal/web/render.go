package web

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"path/filepath"
	"strings"
	"sync"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
	"rlhf/internal/report"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

//go:embed assets
var assets embed.FS

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"number": number, "counted": words.Counted, "rate": rate, "day": day, "when": when, "share": share,
		"join": strings.Join, "describe": guard.Describe, "doubt": report.Doubt,
	}).ParseFS(assets, "assets/*.html"))
})

// reply is a page to render, or else a place to go to.
type reply struct {
	Template, Title string
	Data            any
	status          int
	redirect        string
}

// frame is what a template gets.
type frame struct {
	reply
	Project, Theme, Notice, Here, CSRF string
}

// badRequest is an error that the person can mend by asking otherwise.
type badRequest struct{ error }

func failure(err error) reply {
	status := http.StatusInternalServerError
	switch {
	case errors.Is(err, lesson.ErrNotFound), errors.Is(err, store.ErrAmbiguous):
		status = http.StatusNotFound
	case errors.Is(err, store.ErrBusy):
		status = http.StatusServiceUnavailable
	case errors.As(err, new(badRequest)):
		status = http.StatusBadRequest
	}
	return reply{Template: "error", Title: "That did not work", Data: err.Error(), status: status}
}

func (s *Server) send(w http.ResponseWriter, r *http.Request, root string, answer reply) {
	if answer.redirect != "" {
		http.Redirect(w, r, answer.redirect, http.StatusSeeOther)
		return
	}
	here, query := *r.URL, r.URL.Query()
	done := query.Get("done")
	query.Del("done")
	here.RawQuery = query.Encode()
	told := notice(done)
	if told != "" {
		if guards := s.untold.Swap(nil); guards != nil && *guards != "" {
			told += " Note that " + *guards + "."
		}
	}
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, answer.Template, frame{
		reply: answer, Project: filepath.Base(root), Theme: theme(cookieValue(r, themeCookie)),
		Notice: told, Here: here.RequestURI(), CSRF: s.csrf,
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(answer.status, http.StatusOK))
	_, _ = page.WriteTo(w) // the browser may have moved on
}

const (
	themeCookie  = "rlhf-theme"
	themeSeconds = 365 * 24 * 60 * 60
)

func theme(name string) string {
	if name == "light" || name == "dark" {
		return name
	}
	return "auto"
}

func setTheme(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name: themeCookie, Value: theme(r.PostForm.Get("theme")), Path: "/",
		MaxAge: themeSeconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
	})
	// A browser reads //host and /\host as other sites, and skips tabs and line breaks.
	back := r.PostForm.Get("back")
	path, _, _ := strings.Cut(back, "?")
	if !strings.HasPrefix(path, "/") || strings.Contains(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		back = "/"
	}
	http.Redirect(w, r, back, http.StatusSeeOther)
}
