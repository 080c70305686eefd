package memory

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"rlhf/internal/project"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

// purgePrivate erases a lesson from what the user's folder keeps for a project:
// notices yet to be shown, what was typed in recent sessions, and briefs.
func (e erasure) purgePrivate(p project.Project) error {
	dir, err := p.PrivateDir()
	if err != nil {
		return nil //nolint:nilerr // with no user folder, nothing was kept there
	}
	logs := []string{filepath.Join(dir, "notices.jsonl")}
	typed, _ := os.ReadDir(filepath.Join(dir, "typed")) // no folder has no words
	for _, entry := range typed {
		if filepath.Ext(entry.Name()) == ".jsonl" {
			logs = append(logs, filepath.Join(dir, "typed", entry.Name()))
		}
	}
	for _, path := range logs {
		// Rewriting a log that needs none could lose a line that a hook is adding.
		if anyLine(path, e.ownsLine) {
			err = errors.Join(err, store.RewriteLines(path, func(line []byte) []byte {
				if e.ownsLine(line) {
					return nil
				}
				return line
			}))
		}
	}
	// A brief clips and rewords what it holds, and `reflect --prepare` makes it again.
	return errors.Join(err, os.RemoveAll(filepath.Join(dir, "briefs")))
}

func (e erasure) ownsLine(line []byte) bool {
	return e.quotedInLine(line) || e.namedIn(gjson.ParseBytes(line))
}

// namedIn reports whether a record holds the id of an erased lesson, even
// within a sentence, or the id or the words of its feedback.
func (e erasure) namedIn(value gjson.Result) (named bool) {
	if value.Type == gjson.JSON {
		value.ForEach(func(_, inner gjson.Result) bool {
			named = e.namedIn(inner)
			return !named
		})
		return named
	}
	return e.feedback[value.Str] || slices.Contains(e.messages, canonical(value.Str)) ||
		slices.ContainsFunc(words.Split(value.Str), func(word string) bool { return e.lessons[word] })
}

// gatherMessages notes the whole of what was typed, for the feedback in this store.
func (s *Service) gatherMessages(e *erasure) error {
	for id := range e.feedback {
		feedback, found, err := s.store.Feedback(id)
		if err != nil {
			return err
		}
		if key := canonical(feedback.Text); found && key != "" && !slices.Contains(e.messages, key) {
			e.messages = append(e.messages, key)
		}
	}
	return nil
}

// purgeUnsent has the sync state let go of its copy of an erased lesson now,
// as it would at the next sync.
func (s *Service) purgeUnsent(ctx context.Context, e erasure) error {
	if s.trust.private == "" || !e.quotedInFile(filepath.Join(s.trust.private, syncFile)) {
		return nil
	}
	return s.withSyncState(ctx, func(st *syncState) (err error) {
		for _, o := range st.OptIns {
			if e.lessons[o.ID] && !o.Ended {
				err = errors.Join(err, s.noticeChange(o))
			}
		}
		return errors.Join(err, st.save())
	})
}
