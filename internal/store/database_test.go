package store

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestAPathWithTwoLeadingSlashesOpens(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there it would name a server")
	}
	path := "/" + filepath.Join(t.TempDir(), "wsl$ #1?.sqlite")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	d, err := openDatabase(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = d.close() }()
	if err := d.script(schema); err != nil {
		t.Error(err)
	}
}
