// Package mockmodel is a scripted model server on loopback. It records what an
// agent sends, which is the only proof that injected text reached the model.
package mockmodel

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// GeminiModel is the model to ask for, since Gemini's API has it in the path.
const GeminiModel = "gemini-2.5-flash"

// Turn is one scripted answer: some text, a tool call, or both.
type Turn struct {
	Text  string
	Tool  string
	Input map[string]any
	// Only the Responses API has these: a tool's group, and text in place of Input.
	Namespace, Freeform string
	// Status, if set, makes the answer an HTTP error with Text as its message.
	Status int
}

// Request is a request's JSON body.
type Request struct{ gjson.Result }

// Text returns every string in the value at path, a line each.
func (r Request) Text(path string) string {
	var text strings.Builder
	var collect func(_, value gjson.Result) bool
	collect = func(_, value gjson.Result) bool {
		switch value.Type {
		case gjson.JSON:
			value.ForEach(collect)
		case gjson.String:
			text.WriteString(value.Str + "\n")
		}
		return true
	}
	collect(gjson.Result{}, r.Get(path))
	return text.String()
}

// Server plays turns in order, and answers "Done." once they run out.
type Server struct {
	// URL is the base address.
	URL string

	mu       sync.Mutex
	script   []Turn
	requests []Request
	answers  int
	// reply, if set, answers every request in place of the script.
	reply func(Request) Turn
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/messages", s.handle(writeAnthropic))
	routes.HandleFunc("POST /v1/responses", s.handle(writeResponses))
	routes.HandleFunc("POST /v1beta/models/"+GeminiModel+":streamGenerateContent", s.handle(writeGemini))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Script sets the next answers and forgets the requests so far.
func (s *Server) Script(turns ...Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script, s.reply, s.requests = turns, nil, nil
}

// Reply has a function answer every request, also one that offers no tools,
// and forgets the requests so far.
func (s *Server) Reply(reply func(Request) Turn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script, s.reply, s.requests = nil, reply, nil
}

// Requests returns the conversation's requests since Script.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// dialect writes a turn in one vendor's wire format; serial makes its ids unique.
type dialect func(w http.ResponseWriter, turn Turn, serial int)

func (s *Server) handle(write dialect) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		turn, serial := s.next(Request{gjson.ParseBytes(body)})
		if turn.Status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(turn.Status)
			fmt.Fprint(w, encode(object{"error": object{"code": turn.Status, "message": turn.Text}}))
			return
		}
		write(w, turn, serial)
	}
}

func (s *Server) next(request Request) (Turn, int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers++
	if s.reply != nil {
		s.requests = append(s.requests, request)
		return s.reply(request), s.answers
	}
	turn := Turn{Text: "Done."}
	// A request without tools is the agent's housekeeping, such as a title.
	if request.Get("tools.0").Exists() || request.Get(`input.#(type=="additional_tools")`).Exists() {
		s.requests = append(s.requests, request)
		if len(s.script) > 0 {
			turn, s.script = s.script[0], s.script[1:]
		}
	}
	return turn, s.answers
}
