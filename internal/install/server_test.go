package install

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestServerIsRepairedAndUninstallRestoresTheBytes(t *testing.T) {
	for _, original := range []string{
		"{}", "{ }\n", `{"a":"\ud83d"}`, `{"projects":{}}`, `{"projects":{SHOP:{"allowedTools":[]}}}`,
		byteOrderMark + "{\r\n\t\"projects\": {\r\n\t\tSHOP: {\"mcpServers\": { }}\r\n\t}\r\n}\r\n",
		`{"projects":{SHOP:{"mcpServers":{"other":{"command":"other"}}},"/blog":{}}}`,
	} {
		in := scratch(t)
		original = strings.ReplaceAll(original, "SHOP", strconv.Quote(filepath.ToSlash(in.checkout())))
		path, _ := in.serverPlace(ProjectScope)
		if err := (textFile{path: path}).save(original); err != nil {
			t.Fatal(err)
		}
		expect := func(run step, action string, status Status) {
			t.Helper()
			changes, err := run(ProjectScope)
			if check := in.checkServer(nil); err != nil || len(changes) != 1 || changes[0].Verb != action || check.Status != status {
				t.Fatalf("%q: got %v, %v and %v, want %s and %s", original, changes, err, check, action, status)
			}
		}
		moved := in
		moved.Binary = filepath.Join(t.TempDir(), "rlhf")
		expect(moved.addServer, added, Problem)
		expect(in.addServer, updated, OK)
		expect(in.addServer, kept, OK)
		expect(in.removeServer, removed, Warning)
		if data, _ := os.ReadFile(path); string(data) != original {
			t.Errorf("got %q, want %q", data, original)
		}
	}
}
