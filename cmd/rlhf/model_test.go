package main

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/internal/embed"
)

const (
	fastName   = "sentence-transformers/all-MiniLM-L6-v2"
	betterName = "intfloat/e5-small-v2"
)

// says runs a command, checks whether it succeeds, and looks for a text in its output.
func (s *scratch) says(succeeds bool, text string, args ...string) {
	s.t.Helper()
	out, err := s.command("", args...).CombinedOutput()
	if (err == nil) != succeeds || !strings.Contains(string(out), text) || strings.Contains(string(out), "hf_secret") || strings.Contains(string(out), "signature=secret") {
		s.t.Errorf("rlhf %v: error %v, want %q and no secret in:\n%s", args, err, text, out)
	}
}

func (s *scratch) modelDir() string { return strings.TrimSpace(s.run("", "model", "path")) }

func (s *scratch) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scratch) flipByte(path string) {
	data, err := os.ReadFile(path)
	s.check(err)
	data[len(data)/2] ^= 0xFF
	s.check(os.WriteFile(path, data, 0o600))
}

func TestInitPullsOnceAndKeepsTheTokenFromTheCDN(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user()
	s.check(os.MkdirAll(filepath.Join(s.home, ".cache", "huggingface"), 0o700))
	s.check(os.WriteFile(filepath.Join(s.home, ".cache", "huggingface", "token"), []byte("\ufeffhf_secret\r\n"), 0o600))
	s.says(true, "ready", "init", "--no-model")
	s.says(true, "warning  model: no search model", "doctor")
	s.says(false, "rlhf model pull", "model", "path")
	s.run("", "--index")
	if n := hub.count("hub "); n != 0 {
		t.Errorf("%d requests before any pull", n)
	}
	s.says(true, "now using "+fastName, "init")
	s.says(true, "ok       model: "+fastName, "doctor")
	asked := hub.count("hub ")
	if hub.count("Bearer hf_secret") != asked || hub.count("cdn GET /blob Bearer") != 0 || hub.count("/main/") != 1 {
		t.Errorf("want the token on the hub only, and one revision: %q", hub.requests)
	}
	s.run("", "init")
	s.says(true, "already using", "model", "pull")
	if hub.count("hub ") != asked {
		t.Error("a sound model was looked up again")
	}
	other := newScratch(t)
	other.env = []string{"RLHF_MODEL=" + s.modelDir()}
	other.says(true, fastName, "model", "path", "--json")
}

func TestInitEndsWellWhenTheHubRefuses(t *testing.T) {
	hub := newMockHub(t)
	hub.setFault(func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
		w.WriteHeader(http.StatusForbidden)
		return true
	})
	s := hub.user()
	for _, said := range []string{"all else works without it", "403", "fix: run `rlhf model pull fast`", "with search by keyword\nStart a new session"} {
		s.says(true, said, "init")
	}
	s.hook("UserPromptSubmit", "s1", "never use yarn here")
	s.says(true, "yarn", "query", "yarn")

	hub.setFault(nil)
	s.says(true, "with search by meaning", "init")
}

func TestAFailedPullLeavesTheOldModel(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user("HF_TOKEN=hf_secret")
	s.run("", "model", "pull")
	for message, fault := range map[string]func(http.ResponseWriter, *http.Request, []byte) bool{
		"broke off": cutShort,
		"does not match the hub's checksum": func(w http.ResponseWriter, _ *http.Request, data []byte) bool {
			slices.Reverse(data)
			_, _ = w.Write(data)
			return true
		},
		"HF_TOKEN": func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
			w.WriteHeader(http.StatusForbidden)
			return true
		},
	} {
		hub.setFault(fault)
		s.says(false, message, "model", "pull", "better")
	}
	s.says(false, "not found", "model", "pull", "acme/absent")
	s.says(false, "neither a folder nor", "model", "pull", "../nowhere")
	s.says(false, "config.json", "model", "pull", t.TempDir())
	hub.setFault(func(_ http.ResponseWriter, r *http.Request, _ []byte) bool {
		<-r.Context().Done()
		return true
	})
	s.env = append(s.env, "HF_HUB_DOWNLOAD_TIMEOUT=1")
	s.says(false, "HF_HUB_DOWNLOAD_TIMEOUT", "model", "pull", "better")
	s.says(true, "already using "+fastName, "model", "pull")
}

func TestConcurrentPullsShareOneResumedDownload(t *testing.T) {
	hub := newMockHub(t)
	hub.setFault(func(w http.ResponseWriter, r *http.Request, data []byte) bool {
		return r.Header.Get("Range") == "" && cutShort(w, r, data)
	})
	s := hub.user()
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { s.run("", "model", "pull") })
	}
	all.Wait()
	if n := hub.count("cdn GET"); n != 2 {
		t.Errorf("%d requests for the weights, want one for each half", n)
	}
}

func TestPullRepairsDamage(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user()
	s.run("", "init", "--no-model")
	s.run("", "model", "pull", "better")
	dir := s.modelDir()
	s.flipByte(filepath.Join(dir, embed.PreparedFile))
	s.says(false, "fix: run `rlhf model pull better`", "doctor")
	s.says(true, "now using "+betterName, "init")
	s.flipByte(filepath.Join(dir, "vocab.txt"))
	s.says(true, "now using", "model", "pull", "better")
	s.run("", "doctor")
	if hub.count("cdn GET") != 1 || hub.count("GET /"+betterName+"/resolve/"+hubCommit+"/vocab.txt") != 2 {
		t.Errorf("want only the damaged file downloaded again: %q", hub.requests)
	}
}

func TestPullUsesTheHuggingFaceCache(t *testing.T) {
	hub, cache := newMockHub(t), t.TempDir()
	offline := hub.user("HF_HUB_CACHE="+cache, "HF_HUB_OFFLINE=true")
	offline.says(false, "HF_HUB_OFFLINE", "model", "pull")
	offline.says(true, "fix: run `rlhf model pull fast`", "init")

	repo := filepath.Join(cache, "models--"+strings.ReplaceAll(fastName, "/", "--"))
	offline.check(os.CopyFS(filepath.Join(repo, "snapshots", hubCommit), os.DirFS(hub.dir)))
	offline.check(os.Mkdir(filepath.Join(repo, "refs"), 0o700))
	offline.check(os.WriteFile(filepath.Join(repo, "refs", "main"), []byte(hubCommit), 0o600))
	offline.says(true, hubCommit, "model", "pull", "--json")
	if n := hub.count("hub "); n != 0 {
		t.Errorf("%d requests while offline", n)
	}

	data, err := os.ReadFile(filepath.Join(hub.dir, weights))
	offline.check(err)
	blob := filepath.Join(repo, "blobs", fmt.Sprintf("%x", sha256.Sum256(data)))
	offline.check(os.Mkdir(filepath.Dir(blob), 0o700))
	offline.check(os.Rename(filepath.Join(repo, "snapshots", hubCommit, weights), blob))
	hub.user("HF_HUB_CACHE="+cache).run("", "model", "pull")
	offline.flipByte(blob)
	hub.user("HF_HUB_CACHE="+cache).run("", "model", "pull")
	if n := hub.count("GET /" + fastName); n != 1 {
		t.Errorf("%d downloads, want one for the damaged blob", n)
	}
}

func TestSwitchingModelsAndUsingFolders(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user()
	s.run("", "learn", "Back up the billing database")
	using := func(want string) {
		t.Helper()
		if got := gjson.Get(s.run("", "model", "path", "--json"), "name").Str; got != want {
			t.Errorf("using %q, want %q", got, want)
		}
		s.says(true, want, "status")
		s.says(true, "Back up", "query", "billing database")
	}
	s.run("", "--index", "--model", "better")
	s.run("", "--index")
	using(betterName)
	s.run("", "model", "pull", hub.dir)
	using(filepath.Base(hub.dir))
	s.says(true, "already using", "model", "pull", hub.dir)
	s.run("", "--index", "--model", "fast")
	using(fastName)

	s.env = append(s.env, "RLHF_MODEL="+hub.dir)
	using(filepath.Base(hub.dir))
	_, err := os.Stat(filepath.Join(hub.dir, embed.PreparedFile))
	s.check(err)
	s.says(true, "RLHF_MODEL is set", "model", "pull")
	s.env = append(s.env, "RLHF_MODEL=none")
	s.says(false, "RLHF_MODEL is none", "model", "path")
}

func TestPullGoesOnWhileItMakesProgress(t *testing.T) {
	hub := newMockHub(t)
	var stalled atomic.Bool
	hub.setFault(func(w http.ResponseWriter, r *http.Request, data []byte) bool {
		var from int
		_, _ = fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from)
		w.Header().Set("Content-Length", fmt.Sprint(len(data)-from))
		w.WriteHeader(http.StatusPartialContent)
		if !stalled.Load() || from < len(data)/2 {
			_, _ = w.Write(data[from:min(len(data), from+len(data)/10+1)])
		}
		return true
	})
	s := hub.user()
	stalled.Store(true)
	s.says(false, "what has arrived is kept", "model", "pull")
	stalled.Store(false)
	s.says(true, "now using", "model", "pull")
	if n := hub.count("cdn GET"); n != 13 {
		t.Errorf("%d requests, want one for each tenth and three in vain", n)
	}
}

func TestPullHeedsRetryAfter(t *testing.T) {
	hub := newMockHub(t)
	waits := []string{"3600", "1"}
	hub.setFault(func(w http.ResponseWriter, _ *http.Request, _ []byte) bool {
		n := hub.count("cdn GET")
		if n <= len(waits) {
			w.Header().Set("Retry-After", waits[n-1])
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return n <= len(waits)
	})
	s := hub.user()
	s.says(false, "(429 Too Many Requests); try again in 1h0m0s", "model", "pull")
	s.says(true, "waiting 1s", "model", "pull")
}
