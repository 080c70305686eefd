// Command manuals writes rlhf's man pages, shell completions and command
// reference. It is a program of its own so that rlhf does not link cobra/doc.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"rlhf/internal/cli"
)

func main() {
	err := errors.New("usage: go run ./packaging/manuals DIR | --reference FILE")
	if len(os.Args) == 3 && os.Args[1] == "--reference" {
		err = os.WriteFile(os.Args[2], []byte(reference(cli.Commands())), 0o644)
	} else if len(os.Args) == 2 && os.Args[1] != "--reference" {
		err = write(cli.Commands(), os.Args[1])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "manuals:", err)
		os.Exit(1)
	}
}

func write(root *cobra.Command, dir string) error {
	completions, man := filepath.Join(dir, "completions"), filepath.Join(dir, "man")
	// The page of a command that no longer exists must not be packaged.
	stale, _ := filepath.Glob(filepath.Join(man, "rlhf*.1.gz")) // the pattern is valid
	for _, page := range stale {
		if err := os.Remove(page); err != nil {
			return err
		}
	}
	if err := errors.Join(os.MkdirAll(completions, 0o755), os.MkdirAll(man, 0o755)); err != nil {
		return err
	}
	root.InitDefaultCompletionCmd()
	return errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "rlhf.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_rlhf")),
		root.GenFishCompletionFile(filepath.Join(completions, "rlhf.fish"), true),
		writePages(root, man),
	)
}

// writePages writes the compressed page of a command, and of those under it.
func writePages(cmd *cobra.Command, dir string) error {
	cmd.DisableAutoGenTag = true
	cmd.Long = asMarkdown(cmd.Long)
	var page bytes.Buffer
	zipped := gzip.NewWriter(&page)
	header := &doc.GenManHeader{Section: "1", Source: "rlhf", Manual: "rlhf manual"}
	if err := errors.Join(doc.GenMan(cmd, header, zipped), zipped.Close()); err != nil {
		return err
	}
	name := strings.ReplaceAll(cmd.CommandPath(), " ", "-") + ".1.gz"
	err := os.WriteFile(filepath.Join(dir, name), page.Bytes(), 0o644)
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			err = errors.Join(err, writePages(sub, dir))
		}
	}
	return err
}

// asMarkdown makes code blocks of the help's indented lines, which cobra/doc
// would otherwise join into a paragraph.
func asMarkdown(help string) string {
	var text strings.Builder
	inBlock := false
	for line := range strings.Lines(help) {
		indented := strings.HasPrefix(line, "  ")
		if indented != inBlock {
			text.WriteString("\n")
		}
		if inBlock = indented; indented {
			text.WriteString("  ")
		}
		text.WriteString(line)
	}
	return text.String()
}
