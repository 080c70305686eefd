package team

import (
	"os"
	"path/filepath"
	"testing"
)

// A lesson must keep its digest when it is passed on, or an acceptance would not hold.
func FuzzFile(f *testing.F) {
	f.Add([]byte("\ufefftext = \"Never force push\\u202e\"\r\ntags = [\"git\"]\r\n[guard]\r\nmode = \"ask\"\r\n[[guard.checks]]\r\nkind = \"command\"\r\ncommand = { program = \"git\", sub = [\"push\"], flags = [\"--force\"] }"))
	f.Add([]byte("id = \"../x\"\ntext = '''a\nb'''\ntype = \"risk\""))
	f.Fuzz(func(t *testing.T, data []byte) {
		checkout := t.TempDir()
		given := filepath.Join(checkout, "given.toml")
		if err := os.WriteFile(given, data, 0o600); err != nil {
			t.Fatal(err)
		}
		shared, err := readFile(given)
		if err != nil {
			return
		}
		path, err := Write(checkout, shared)
		if err != nil || filepath.Dir(path) != filepath.Join(checkout, Folder) {
			t.Fatalf("written to %s (%v)", path, err)
		}
		if again, faults := Read(checkout); len(again) != 1 || again[0].Digest() != shared.Digest() {
			t.Errorf("%+v came back as %+v (%v)", shared, again, faults)
		}
	})
}
