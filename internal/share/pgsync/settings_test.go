package pgsync

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadURLsAreNotQuoted(t *testing.T) {
	for _, url := range []string{
		"postgres://me:12/sesame@127.0.0.1/db", "postgres://me:a@sesame@127.0.0.1/db", "postgres://me:sesame%zz@127.0.0.1/db",
		"postgres://me:sesame@127.0.0.1:port/db", "postgres://127.0.0.1/db?password=sesame&sslmode=nope", "me:sesame@127.0.0.1",
	} {
		if _, err := parse(url); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: %v", url, err)
		}
	}
}

func TestURLFromTheUsersFile(t *testing.T) {
	t.Setenv("RLHF_SYNC_URL", "")
	for content, want := range map[string]string{
		`url = "postgres://me@db/x"`:                 "postgres://me@db/x",
		"\ufeff\r\nurl = \"postgres://me@db/x\"\r\n": "postgres://me@db/x",
		`url = "postgres://me:sesame@db/x"`:          "",
		`url = postgres://me:sesame@db/x`:            "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "sync.toml"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := URL("", dir)
		if got != want || (err != nil) != (want == "") || err != nil && strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q gives %q, %v", content, got, err)
		}
	}
}
