package pgsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/project"
	"rlhf/internal/words"
)

// URL returns the database's address: the flag's, else RLHF_SYNC_URL, else that
// in the user's folder. A project has no say, or a clone could redirect a push.
func URL(flag, userDir string) (string, error) {
	if given := cmp.Or(flag, strings.TrimSpace(os.Getenv("RLHF_SYNC_URL"))); given != "" {
		return given, nil
	}
	path := filepath.Join(userDir, "sync.toml")
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf(`no database is set; give --url, set RLHF_SYNC_URL, or write url = "postgres://USER@HOST/DATABASE" in %s`, path)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	var settings struct{ URL string }
	// The decoder's message could quote a password.
	if toml.NewDecoder(words.Decode(file)).Decode(&settings) != nil || settings.URL == "" {
		return "", fmt.Errorf(`%s must hold url = "postgres://USER@HOST/DATABASE", with straight quotes`, path)
	}
	if address, err := url.Parse(settings.URL); err == nil {
		if _, has := address.User.Password(); has || address.Query().Has("password") {
			return "", fmt.Errorf("the URL in %s holds a password; move that to ~/.pgpass or PGPASSWORD", path)
		}
	}
	return settings.URL, nil
}

// Repository names a checkout as all its clones do: by its origin, or else by
// its first commit. It is empty if there is neither.
func Repository(ctx context.Context, dir string) string {
	git := func(args ...string) string {
		out, _ := project.Git(ctx, dir, args...) // no answer is an answer
		return out
	}
	if name := normaliseOrigin(git("remote", "get-url", "origin")); name != "" {
		return name
	}
	if roots := strings.Fields(git("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")); len(roots) > 0 {
		return slices.Min(roots)
	}
	return ""
}

// normaliseOrigin drops what differs between clones: scheme, credentials, port,
// case and ".git". A local path names nothing on another machine, and gives "".
func normaliseOrigin(origin string) string {
	scheme, rest, isURL := strings.Cut(origin, "://")
	separator := "/"
	if !isURL {
		rest, separator = origin, ":"
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	host, path, found := strings.Cut(rest, separator)
	if !found || scheme == "file" || len(host) < 2 || strings.ContainsAny(host, `/\`) {
		return ""
	}
	if colon := strings.LastIndexByte(host, ':'); colon > strings.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	return strings.TrimSuffix(strings.ToLower(host+"/"+strings.Trim(path, "/")), ".git")
}
