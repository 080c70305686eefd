package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"encoding/base64"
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
		"join": strings.Join, "describe": guard.Describe, "doubt": report.Doubt, "stamp": stamp,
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
	Project, Theme, Here, CSRF string
	// Once is new on each page, and tells a form sent twice from a second decision.
	Once string
	// Settling is set on the page that follows a click, which ignores the pointer for a moment.
	Settling bool
	Done     *receipt
}

// NoticeAt returns the frame if its notice belongs in this part of the page.
func (f frame) NoticeAt(part string) *frame {
	if f.Done == nil || f.Done.At != part {
		return nil
	}
	return &f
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
	done := s.receipts.find(query.Get("done"))
	query.Del("done")
	here.RawQuery = query.Encode()
	var page bytes.Buffer
	err := templates().ExecuteTemplate(&page, answer.Template, frame{
		reply: answer, Project: filepath.Base(root), Theme: theme(cookieValue(r, themeCookie)),
		Done: done, Here: here.RequestURI(), CSRF: s.csrf, Once: rand.Text(), Settling: done != nil || r.Method == http.MethodPost,
	})
	if err != nil {
		refuse(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(cmp.Or(answer.status, http.StatusOK))
	_, _ = page.WriteTo(w) // the browser may have moved on
}

// refuse answers a request that may be anybody's. The page holds no token and
// names no project, and brings its style along, since that needs the token too.
func refuse(w http.ResponseWriter, why string, status int) {
	style, _ := assets.ReadFile("assets/style.css") // it is embedded
	sum := sha256.Sum256(style)
	own := "style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	w.Header().Set("Content-Security-Policy", strings.Replace(contentPolicy, "style-src 'self'", own, 1))
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = templates().ExecuteTemplate(w, "refusal", map[string]any{"Why": why, "Style": template.CSS(style)}) // the browser may have moved on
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
	http.Redirect(w, r, ownPage(r.PostForm.Get("back")), http.StatusSeeOther)
}

// ownPage returns an address that is surely the dashboard's, or else the overview's.
func ownPage(address string) string {
	// A browser reads //host and /\host as other sites, and skips tabs and line breaks.
	path, _, _ := strings.Cut(address, "?")
	if !strings.HasPrefix(path, "/") || strings.Contains(path, "//") || strings.ContainsAny(path, "\\\t\r\n") {
		return "/"
	}
	return address
}
