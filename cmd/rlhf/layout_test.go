package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the folders of internal/, as docs/internals/architecture.md lists
// them. A package imports only from its own layer and those below.
var layers = [][]string{
	{"cli", "hook", "mcp", "web", "install"},
	{"app"},
	{"why"},
	{"learn"},
	{"recall", "enforce", "report"},
	{"share", "transfer", "legacy"},
	{"memory"},
	{"host", "llm"},
	{"english"},
	{"guard", "embed", "store"},
	{"config", "project", "redact", "jsonl", "disk", "process", "boot", "testenv"},
	{"lesson", "words"},
}

// imports maps each package under internal/ to what a template lists for it.
func imports(t *testing.T, field string) map[string][]string {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "rlhf/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	all := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		all[strings.TrimPrefix(fields[0], "rlhf/internal/")] = fields[1:]
	}
	return all
}

func layerOf(pkg string) int {
	top, _, _ := strings.Cut(pkg, "/")
	return slices.IndexFunc(layers, func(folders []string) bool { return slices.Contains(folders, top) })
}

func TestImportsPointDown(t *testing.T) {
	for pkg, imported := range imports(t, "Imports") {
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range imported {
			if other, ours := strings.CutPrefix(path, "rlhf/internal/"); ours && layerOf(other) < layerOf(pkg) {
				t.Errorf("%s imports %s, which is above it", pkg, other)
			}
			usesSQL := path == "database/sql" || strings.Contains(path, "/pgx")
			if usesSQL && pkg != "store" && !strings.HasPrefix(pkg, "share/pgsync") {
				t.Errorf("%s imports %s; SQL stops at store and share", pkg, path)
			}
			if strings.HasPrefix(pkg, "lesson") && (path == "os" || strings.HasPrefix(path, "os/") || strings.HasPrefix(path, "net")) {
				t.Errorf("%s imports %s, and must do no I/O", pkg, path)
			}
		}
	}
}

// Go initialises whatever else is ready before it gets to these, and they are dear themselves.
func TestAHookStartsBeforeTheHeavyPackages(t *testing.T) {
	for _, path := range imports(t, "Deps")["hook/early"] {
		if path == "unique" || strings.HasPrefix(path, "modernc.org/") || strings.Contains(path, "jsonschema") || strings.Contains(path, "spf13") {
			t.Errorf("hook depends on %s (net and net/url bring in unique)", path)
		}
	}
}

func TestAHookCannotReachTheNetwork(t *testing.T) {
	for _, path := range imports(t, "Deps")["hook"] {
		if path == "net/http" || path == "crypto/tls" || path == "rlhf/internal/llm" || strings.Contains(path, "/pgx") {
			t.Errorf("hook depends on %s", path)
		}
	}
}
