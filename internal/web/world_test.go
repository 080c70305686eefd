package web

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/report"
)

// world is a dashboard over a scratch project.
type world struct {
	testing.TB
	*Server
}

func newWorld(t testing.TB) world {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("RLHF_HOME", t.TempDir())
	t.Setenv("RLHF_MODEL", "")
	return world{t, &Server{options: app.Options{Dir: t.TempDir()}, log: io.Discard, port: "7777", token: "the-token", csrf: "the-csrf"}}
}

func (w world) use(run func(*app.App) error) {
	w.Helper()
	if err := w.withMemory(w.Context(), run); err != nil {
		w.Fatal(err)
	}
}

func (w world) learn(source lesson.Source, text string) (id string) {
	w.use(func(mem *app.App) error {
		said := memory.Proposal{Lesson: lesson.Lesson{Draft: lesson.Draft{Text: text, Standing: true}, Source: source}}
		outcomes, err := mem.Learn(w.Context(), said)
		if err == nil {
			id = outcomes[0].Lesson.ID
		}
		return err
	})
	return id
}

func (w world) lesson(id string) (detail report.Detail) {
	w.use(func(mem *app.App) (err error) {
		detail, err = mem.Show(w.Context(), id)
		return err
	})
	return detail
}

// request is what the browser that has the token would send; a form makes it a POST.
func (w world) request(path, form string) *http.Request {
	path, _, _ = strings.Cut(path, "#")
	method := http.MethodGet
	if form != "" {
		method, form = http.MethodPost, form+"&csrf="+url.QueryEscape(w.csrf)
	}
	r := httptest.NewRequest(method, "http://127.0.0.1:7777"+path, strings.NewReader(form))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	r.AddCookie(&http.Cookie{Name: "rlhf-7777", Value: w.token})
	return r
}

func (w world) expect(r *http.Request, status int, texts ...string) *httptest.ResponseRecorder {
	w.Helper()
	got := httptest.NewRecorder()
	w.handler().ServeHTTP(got, r)
	if got.Code != status {
		w.Fatalf("%s %s: status %d, want %d\n%s", r.Method, r.URL, got.Code, status, got.Body)
	}
	for _, text := range texts {
		if !strings.Contains(got.Body.String(), text) {
			w.Fatalf("%s lacks %q:\n%s", r.URL, text, got.Body)
		}
	}
	return got
}

func (w world) get(path string, texts ...string) string {
	w.Helper()
	return w.expect(w.request(path, ""), http.StatusOK, texts...).Body.String()
}

// post submits a form, and returns where it leads.
func (w world) post(path, form string) string {
	w.Helper()
	return w.expect(w.request(path, form), http.StatusSeeOther).Header().Get("Location")
}
