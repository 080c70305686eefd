package llm

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/config"
)

const completion = `{"choices":[{"message":{"content":"{\"lessons\":[]}"},"finish_reason":"stop"}],"usage":{"total_tokens":42}}`

func question() Request {
	return Request{Prompt: "the brief", Schema: json.RawMessage(`{"type":"object","properties":{"lessons":{"type":"array"}}}`)}
}

func choose(t *testing.T, settings config.Reflect, typedTo string) Model {
	t.Helper()
	m, err := Choose(settings, typedTo)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantAnswer(t *testing.T, m Model, json string, tokens int) {
	t.Helper()
	if got, err := m.Ask(t.Context(), question()); err != nil || string(got.JSON) != json || got.Tokens != tokens {
		t.Errorf("got %s, %d tokens, %v; want %s, %d tokens", got.JSON, got.Tokens, err, json, tokens)
	}
}

func serve(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, body gjson.Result)) string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		handle(w, r, gjson.ParseBytes(body))
	}))
	t.Cleanup(s.Close)
	return s.URL
}

func TestServerGetsTheBriefAndOnlyANamedKey(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "hunter2")
	url := serve(t, func(w http.ResponseWriter, r *http.Request, body gjson.Result) {
		const want = `["tiny","the brief",true,["lessons"]]`
		got := body.Get("[model,messages.0.content,response_format.json_schema.strict,response_format.json_schema.schema.required]").Raw
		if r.URL.Path != "/v1/chat/completions" || got != want {
			t.Errorf("%s got %s", r.URL, body)
		}
		fmt.Fprintf(w, `{"choices":[{"message":{"content":%q}}],"usage":{"total_tokens":42}}`, marshal(map[string]string{"key": r.Header.Get("Authorization")}))
	})
	for _, path := range []string{"", "/", "/v1", "/v1/", "/v1/chat/completions"} {
		m := choose(t, config.Reflect{Model: url + path, Name: "tiny"}, "claude")
		wantAnswer(t, m, `{"key":""}`, 42)
		if got := m.Recipient(); got.Key != url+"/v1" || got.Billing != "No API key is sent." || got.Agent != "" {
			t.Errorf("got %+v", got)
		}
	}
	m := choose(t, config.Reflect{Model: url, Name: "tiny", KeyVariable: "OPENAI_API_KEY"}, "")
	wantAnswer(t, m, `{"key":"Bearer hunter2"}`, 42)
	if got := m.Recipient().Billing; !strings.Contains(got, "OPENAI_API_KEY") {
		t.Errorf("got %q", got)
	}
}

func TestServerThatKnowsNoSchemas(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request, body gjson.Result) {
		if body.Get("response_format").Exists() {
			http.Error(w, `{"error":"unknown field response_format"}`, http.StatusBadRequest)
			return
		}
		fmt.Fprint(w, completion)
	})
	wantAnswer(t, choose(t, config.Reflect{Model: url}, ""), `{"lessons":[]}`, 42)
}

func TestServerFailuresNameTheNextStepAndNoSecret(t *testing.T) {
	t.Setenv("KEY", "hunter2")
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request, gjson.Result) { t.Error("a redirect was followed") })
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{401, `{"error":{"message":"hunter2 is wrong"}}`, "check the key in KEY"},
		{429, `{"error":"slow down"}`, "is over its limit (HTTP 429: slow down); try again later"},
		{400, `{"error":{"message":"exceeds the context size"}}`, "lower reflect.brief_chars"},
		{400, `{"error":{"message":"model is required"}}`, "reflect.name"},
		{404, "", "check the URL"},
		{307, "", "check the URL"},
		{500, "it\nbroke", "failed (HTTP 500: it broke); try again"},
		{200, "<html>", "sent no chat completion"},
		{200, strings.Replace(completion, "stop", "length", 1), "cut off"},
		{200, strings.Repeat(" ", maxOutputBytes+1), "over 1 MiB"},
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request, _ gjson.Result) {
			w.Header().Set("Location", elsewhere)
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		m := choose(t, config.Reflect{Model: strings.Replace(url, "//", "//me:hunter2@", 1) + "?key=hunter2", KeyVariable: "KEY"}, "")
		_, err := m.Ask(t.Context(), question())
		wantError(t, err, "the server at "+url, c.want)
		if shown := fmt.Sprint(err, m.Recipient()); strings.Contains(shown, "hunter2") {
			t.Errorf("the key shows in %s", shown)
		}
	}
}

func TestServerThatNeverAnswers(t *testing.T) {
	url := serve(t, func(_ http.ResponseWriter, r *http.Request, _ gjson.Result) { <-r.Context().Done() })
	_, err := choose(t, config.Reflect{Model: url, Timeout: time.Millisecond}, "").Ask(t.Context(), question())
	wantError(t, err, "gave no answer in 1ms", "raise reflect.timeout")
}

func TestServerThatHangsUp(t *testing.T) {
	url := serve(t, func(http.ResponseWriter, *http.Request, gjson.Result) { panic(http.ErrAbortHandler) })
	_, err := choose(t, config.Reflect{Model: url}, "").Ask(t.Context(), question())
	wantError(t, err, "cannot be reached", "start it")
}

func TestWhatCannotBeChosen(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("KEY", "")
	for _, c := range []struct {
		settings      config.Reflect
		typedTo, want string
	}{
		{config.Reflect{}, "", "not known which agent"},
		{config.Reflect{}, "cursor", `"cursor" cannot be asked as a model; set RLHF_REFLECT_MODEL`},
		{config.Reflect{}, "claude", "`claude` is not on the PATH; install Claude Code"},
		{config.Reflect{Model: "Codex"}, "claude", "`codex` is not on the PATH"},
		{config.Reflect{Model: "ftp://localhost"}, "", "not an http or https URL"},
		{config.Reflect{Model: "http://localhost", KeyVariable: "KEY"}, "", "KEY is not set"},
	} {
		_, err := Choose(c.settings, c.typedTo)
		wantError(t, err, c.want)
	}
}
