package project

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestASandboxsEmptyGitFolderIsNoRepository(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no sticky folders")
	}
	shared := resolved(t.TempDir())
	app := filepath.Join(shared, "app")
	if err := errors.Join(os.Mkdir(app, 0o700), os.Mkdir(filepath.Join(shared, ".git"), 0o700), os.Chmod(shared, 0o700|os.ModeSticky)); err != nil {
		t.Fatal(err)
	}
	p, err := Find(app)
	if err != nil || p.Root != app {
		t.Fatalf("got %v, %v", p, err)
	}
	if err := os.Mkdir(filepath.Join(app, ".git"), 0o700); err != nil {
		t.Fatal(err)
	}
	if p.tokenDir() != p.StoreDir() {
		t.Errorf("the token moved to %s", p.tokenDir())
	}
}
