package model

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"rlhf/internal/disk"
	"rlhf/internal/embed"
	"rlhf/internal/embed/embedtest"
)

func rawFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	if err := embedtest.WriteModel(dir, 1); err != nil {
		t.Fatal(err)
	}
	t.Setenv("RLHF_HOME", t.TempDir())
	t.Setenv(variable, dir)
	return dir
}

func TestOnlyEnsurePrepares(t *testing.T) {
	rawFolder(t)
	if _, err := Open(); !errors.Is(err, ErrMissing) {
		t.Fatalf("before Ensure: %v", err)
	}
	if err := Ensure(); err != nil {
		t.Fatal(err)
	}
	if _, err := Check(); err != nil {
		t.Fatal(err)
	}
}

func TestAReadOnlyFolderIsPreparedInTheUserFolder(t *testing.T) {
	dir := rawFolder(t)
	if err := os.Chmod(dir, 0o500); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Chmod(dir, 0o700) }()
	if os.Mkdir(filepath.Join(dir, "probe"), 0o700) == nil {
		t.Skip("permissions do not bind this user")
	}
	if err := Ensure(); err != nil {
		t.Fatal(err)
	}
	if _, err := Check(); err != nil || disk.Exists(filepath.Join(dir, embed.PreparedFile)) {
		t.Fatalf("want a sound model outside the folder: %v", err)
	}
}

func TestParseSource(t *testing.T) {
	for text, want := range map[string]string{
		"fast": standard[0].name, "all-MiniLM-L6-v2": standard[0].name, "better": standard[1].name, "multilingual": standard[2].name, "Acme/tiny_v1.5": "Acme/tiny_v1.5",
		"": "", "best": "", "a/b/c": "", "a/..": "", "a--b/c": "", "a/b?c": "", "/absent": "",
	} {
		if got, err := parseSource(text); got.Name != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q and %v, want %q", text, got.Name, err, want)
		}
	}
}
