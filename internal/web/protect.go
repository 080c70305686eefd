package web

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"strings"
)

// maxBodyBytes holds a lesson with every list full, in any script, percent-encoded.
const maxBodyBytes = 8 << 20

const contentPolicy = "default-src 'none'; script-src 'none'; style-src 'self'; img-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// protect lets through only the browser that was given the token, and only
// what it asks for from the dashboard's own pages.
func (s *Server) protect(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setHeaders(w.Header())
		switch {
		case !s.isOwnHost(r.Host):
			refuse(w, "The dashboard answers only at 127.0.0.1:"+s.port+".", http.StatusForbidden)
		case isCrossOrigin(r):
			refuse(w, "Another site made this request. Paste the address into the address bar instead.", http.StatusForbidden)
		case r.Method == http.MethodGet && same(r.URL.Query().Get("token"), s.token):
			http.SetCookie(w, &http.Cookie{Name: s.cookieName(), Value: s.token, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
			page, query := *r.URL, r.URL.Query()
			query.Del("token")
			page.RawQuery = query.Encode()
			http.Redirect(w, r, ownPage(page.RequestURI()), http.StatusSeeOther)
		case !same(cookieValue(r, s.cookieName()), s.token):
			refuse(w, "Open the whole address that “rlhf dashboard” printed. Its token is new at each start.", http.StatusUnauthorized)
		case r.Method != http.MethodPost || s.acceptForm(w, r):
			next.ServeHTTP(w, r)
		}
	})
}

func setHeaders(h http.Header) {
	h.Set("Content-Security-Policy", contentPolicy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("X-Frame-Options", "DENY")
	// With no-referrer, a browser would send "Origin: null" with our own forms.
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
}

// isOwnHost refuses any other name that has been pointed at loopback.
func (s *Server) isOwnHost(host string) bool {
	name, port, found := strings.Cut(host, ":")
	return (name == "127.0.0.1" || name == "localhost") && (port == s.port || !found && s.port == "80")
}

// isCrossOrigin also holds for another port, which SameSite takes for the same site.
func isCrossOrigin(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	return origin != "" && origin != "http://"+r.Host || site != "" && site != "none" && site != "same-origin"
}

// acceptForm parses a form, and answers for one that it refuses.
func (s *Server) acceptForm(w http.ResponseWriter, r *http.Request) bool {
	r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
	err := r.ParseForm()
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		refuse(w, "The form is over the limit of 8 MiB. Go back and shorten it.", http.StatusRequestEntityTooLarge)
	case err != nil:
		refuse(w, "The form could not be read: "+err.Error(), http.StatusBadRequest)
	case !same(r.PostForm.Get("csrf"), s.csrf):
		refuse(w, "This form is not from the running dashboard. Go back and reload the page.", http.StatusForbidden)
	default:
		return true
	}
	return false
}

// cookieName has the port, so that two dashboards keep their own.
func (s *Server) cookieName() string { return "rlhf-" + s.port }

func cookieValue(r *http.Request, name string) string {
	cookie, err := r.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
