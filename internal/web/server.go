// Package web is the dashboard: pages rendered on the server, with plain forms
// and no scripts, for one person on this machine.
package web

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"rlhf/internal/app"
)

const (
	readTimeout = 30 * time.Second
	// shutdownGrace lets a change that is under way finish.
	shutdownGrace  = 2 * time.Second
	maxHeaderBytes = 256 << 10
)

// Server serves one project's memory on loopback.
type Server struct {
	options  app.Options
	log      io.Writer
	listener net.Listener
	port     string
	// token lets a browser in. csrf is apart from it because a browser sends
	// its cookies to every port of a host.
	token, csrf string
	calling     sync.Mutex
	receipts    receipts
}

// Listen takes a loopback port; 0 means any that is free.
func Listen(port int, options app.Options, log io.Writer) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	return &Server{
		options: options, log: log, listener: listener,
		port:  strconv.Itoa(listener.Addr().(*net.TCPAddr).Port),
		token: rand.Text(), csrf: rand.Text(),
	}, nil
}

// URL is the address to open. It holds the token.
func (s *Server) URL() string { return "http://127.0.0.1:" + s.port + "/?token=" + s.token }

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.handler(), ReadTimeout: readTimeout, MaxHeaderBytes: maxHeaderBytes}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", s.route(overview))
	mux.Handle("GET /lessons", s.route(listLessons))
	mux.Handle("GET /lessons/{id}", s.route(showLesson))
	mux.Handle("POST /lessons/{id}", s.submit(changeLesson))
	mux.Handle("GET /review", s.route(reviewQueue))
	mux.Handle("POST /review", s.submit(answerReview))
	mux.Handle("POST /undo", s.submit(s.undo))
	mux.HandleFunc("POST /theme", setTheme)
	for _, name := range []string{"style.css", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeFileFS(w, r, assets, "assets/"+name)
		})
	}
	return s.protect(s.orErrorPage(mux))
}

// orErrorPage answers with a page of ours where the mux has no route.
func (s *Server) orErrorPage(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		if _, pattern := mux.Handler(r); pattern != "" {
			mux.ServeHTTP(w, r)
			return
		}
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL, Host: r.Host}); pattern != "" {
				allowed = append(allowed, method)
				w.Header().Add("Allow", method)
			}
		}
		answer := reply{Template: "error", Title: "No such page", Data: "The dashboard has no page at this address.", status: http.StatusNotFound}
		if len(allowed) > 0 {
			answer.Data, answer.status = "This address does not take "+r.Method+" requests.", http.StatusMethodNotAllowed
		}
		s.route(func(*http.Request, *app.App) (reply, error) { return answer, nil })(w, r)
	})
}

// route runs a page or an action on a current memory, and sends its reply.
func (s *Server) route(run func(*http.Request, *app.App) (reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var answer reply
		var root string
		err := s.withMemory(r.Context(), func(mem *app.App) (err error) {
			root = mem.Project.Root
			answer, err = run(r, mem)
			return err
		})
		if err != nil {
			answer = failure(err)
		}
		s.send(w, r, root, answer)
	}
}

// withMemory opens the memory for one request only: between requests, hooks
// and commands write to it, rebuild its index and change its model.
func (s *Server) withMemory(ctx context.Context, run func(*app.App) error) error {
	s.calling.Lock()
	defer s.calling.Unlock()
	return app.Use(ctx, s.options, run, func(err error) {
		if ctx.Err() == nil {
			fmt.Fprintf(s.log, "rlhf: %v\n", err)
		}
	})
}
