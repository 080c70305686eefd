// Package hub downloads and verifies files from the Hugging Face hub. It takes
// its settings from the same variables as the huggingface_hub library.
package hub

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"rlhf/internal/disk"
)

// Client talks to one hub.
type Client struct {
	// Progress, if set, is told how many bytes of a file have arrived.
	Progress func(file string, done, total int64)
	// Waiting, if set, is told of each pause that the hub asks for.
	Waiting func(why string)

	endpoint *url.URL
	token    string
	cacheDir string
	offline  bool
	// The timeouts bound a silence, not a whole transfer.
	lookupTimeout, downloadTimeout time.Duration
}

// FromEnvironment returns a client set up by the HF_* variables.
func FromEnvironment() (*Client, error) {
	endpoint, err := url.Parse(strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return nil, errors.New("HF_ENDPOINT is not an address that starts with https:// or http://; correct or unset it")
	}
	home := cmp.Or(pathIn("HF_HOME"), filepath.Join(cmp.Or(pathIn("XDG_CACHE_HOME"), expand("~/.cache")), "huggingface"))
	return &Client{
		endpoint:        endpoint,
		token:           findToken(home),
		cacheDir:        cmp.Or(pathIn("HF_HUB_CACHE"), pathIn("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub")),
		offline:         isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
		lookupTimeout:   secondsIn("HF_HUB_ETAG_TIMEOUT"),
		downloadTimeout: secondsIn("HF_HUB_DOWNLOAD_TIMEOUT"),
	}, nil
}

func findToken(home string) string {
	if isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		return ""
	}
	if token := strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"))); token != "" {
		return token
	}
	return readLine(cmp.Or(pathIn("HF_TOKEN_PATH"), filepath.Join(home, "token")))
}

// readLine returns the text of a one-line file, or nothing if it cannot be read.
func readLine(path string) string {
	text, _ := disk.ReadText(path, 1<<16)
	return strings.TrimSpace(string(text))
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

func secondsIn(variable string) time.Duration {
	if n, err := strconv.ParseInt(os.Getenv(variable), 10, 32); err == nil && n > 0 {
		return time.Duration(n) * time.Second
	}
	return 10 * time.Second
}

func pathIn(variable string) string { return expand(os.Getenv(variable)) }

func expand(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}
