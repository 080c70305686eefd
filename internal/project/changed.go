package project

import (
	"bufio"
	"context"
	"io"
	"strings"
)

const maxChangedFiles = 50

// ChangedFiles returns up to 50 paths with uncommitted changes, relative to the
// worktree. They are only a hint, so any failure, or the end of ctx, gives
// what was read so far.
func (p Project) ChangedFiles(ctx context.Context) []string {
	if p.GitDir == "" {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	cmd := gitCommand(ctx, p.Worktree, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=normal")
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil {
		return nil
	}
	paths := readStatus(out)
	cancel()
	_ = cmd.Wait() // Only reaps git, which may have been cut short on purpose.
	return paths
}

func readStatus(out io.Reader) []string {
	const statusWidth = len("XY ")
	var paths []string
	entries := bufio.NewReader(out)
	for len(paths) < maxChangedFiles {
		entry, err := entries.ReadString(0)
		if err != nil || len(entry) <= statusWidth {
			break
		}
		// The agent's own folder says nothing of the work in hand.
		if path := entry[statusWidth : len(entry)-1]; !strings.HasPrefix(path, ".claude/") {
			paths = append(paths, path)
		}
	}
	return paths
}
