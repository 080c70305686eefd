package result

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// history is what happened to HEAD during a turn.
type history struct {
	// own are the commits that were made here, oldest first.
	own []step
	// arrived are the commits that were merged in, or rebased on.
	arrived []string
}

type step struct{ from, to string }

// The reflog is read as a file, since only an offset tells the entries of one second apart.
func (r repository) reflogPath() string { return filepath.Join(r.GitDir, "logs", "HEAD") }

func (r repository) reflogSize() int64 {
	info, err := os.Stat(r.reflogPath())
	if err != nil {
		return 0
	}
	return info.Size()
}

// historySince is empty with no reflog, which leaves only what is uncommitted to check.
func (r repository) historySince(offset int64) (h history) {
	log, err := os.Open(r.reflogPath())
	if err != nil {
		return h
	}
	defer log.Close()
	entries, _ := io.ReadAll(io.NewSectionReader(log, offset, maxFileBytes))
	for entry := range strings.Lines(string(entries)) {
		head, message, _ := strings.Cut(entry, "\t")
		ids := strings.Fields(head)
		if len(ids) < 2 || len(ids[0]) < 40 || len(ids[0]) != len(ids[1]) {
			continue
		}
		from, to := ids[0], ids[1]
		if strings.Trim(from, "0") == "" {
			from = ""
		}
		switch action, _, _ := strings.Cut(message, ":"); {
		case action == "commit" || action == "commit (amend)" || action == "commit (initial)" || action == "am":
			h.own = append(h.own, step{from, to})
		case strings.HasSuffix(action, "(start)"):
			h.arrived = append(h.arrived, to)
		case action == "commit (merge)" || strings.HasPrefix(action, "merge") || strings.HasPrefix(action, "pull"):
			h.arrived = append(h.arrived, to+"^2")
		}
	}
	return h
}

// otherTips returns the latest branches that hold none of the turn's commits.
// A checkout of single files, or a squashed merge, leaves no other trace.
func (r repository) otherTips(ctx context.Context, h history) ([]string, error) {
	args := []string{"for-each-ref", "--count=20", "--sort=-committerdate", "--format=%(objectname)"}
	for _, made := range h.own {
		args = append(args, "--no-contains="+made.to)
	}
	if len(h.own) > 0 {
		args = append(args, "--no-contains=HEAD") // A rebase gives them other ids.
	}
	out, err := r.git(ctx, append(args, "refs/heads", "refs/remotes")...)
	return strings.Fields(out), err
}
