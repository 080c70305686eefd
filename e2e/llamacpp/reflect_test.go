package llamacpp

import (
	"io"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/testenv"
)

// favourEmptyList relays requests with one sampling option added, which the
// server takes from no flag. Left alone, the tiny model rambles until it is cut off.
func favourEmptyList(t *testing.T, server string) string {
	const bias = `{"logit_bias":{"4389":100},` // the token " []"
	relay := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		body, err := io.ReadAll(r.In.Body)
		if err != nil {
			t.Error(err)
		}
		biased := strings.Replace(string(body), "{", bias, 1)
		r.Out.URL.Scheme, r.Out.URL.Host = "http", strings.TrimPrefix(server, "http://")
		r.Out.Body, r.Out.ContentLength = io.NopCloser(strings.NewReader(biased)), int64(len(biased))
	}})
	t.Cleanup(relay.Close)
	return relay.URL
}

func TestReflectAppliesTheServersAnswer(t *testing.T) {
	url, home := favourEmptyList(t, startServer(t)), t.TempDir()
	rlhf := func(args ...string) string {
		t.Helper()
		var messages strings.Builder
		cmd := exec.CommandContext(t.Context(), testenv.Binary(t), args...)
		cmd.Dir, cmd.Stderr = home, &messages
		cmd.Env = []string{"HOME=" + home, "RLHF_REFLECT_MODEL=" + url, "RLHF_REFLECT_KEY_VARIABLE=SERVER_KEY", "SERVER_KEY=" + apiKey}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("rlhf %q: %v\n%s%s", args, err, out, &messages)
		}
		return string(out)
	}
	const typed = "the header is off on tablets, and we went over to rollout for staging"
	transcript := filepath.Join(home, "session.jsonl")
	line, _ := jsonl.Encode(map[string]any{"type": "user", "sessionId": "one", "cwd": home, "message": map[string]any{"role": "user", "content": typed}})
	if err := os.WriteFile(transcript, line, 0o600); err != nil {
		t.Fatal(err)
	}

	if briefs := rlhf("reflect", "--prepare", transcript); !strings.Contains(briefs, typed) {
		t.Fatalf("the message does not wait:\n%s", briefs)
	}
	report := rlhf("reflect", "--yes", "--json", transcript)
	if gjson.Get(report, "[briefs,messages]").Raw != "[1,1]" || gjson.Get(report, "tokens").Int() == 0 {
		t.Errorf("got the report %s", report)
	}
	if briefs := rlhf("reflect", "--prepare", transcript); briefs != "" {
		t.Errorf("the message still waits:\n%s", briefs)
	}
}
