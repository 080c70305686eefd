// Command plugins writes the files that make the repository a Claude Code
// plugin, a Codex plugin and a Gemini CLI extension. Run it at the top.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if err := write(); err != nil {
		fmt.Fprintln(os.Stderr, "plugins:", err)
		os.Exit(1)
	}
}

func write() error {
	if _, err := os.Stat("packaging/plugins"); err != nil {
		return fmt.Errorf("%w; run this at the top of the repository", err)
	}
	for _, folder := range ownFolders() {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
	}
	for name, text := range generate() {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil { //nolint:gosec // source files
			return err
		}
	}
	return nil
}
