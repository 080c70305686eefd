package memory

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/store"
	"rlhf/internal/words"
)

// privateDirs returns the private folders that may hold the words of a lesson:
// for one of the user's, also those of projects that have learned nothing yet.
func (s *Service) privateDirs(scope Scope) (dirs []string) {
	switch {
	case s.trust.private == "":
		return nil
	case scope != InUser:
		return []string{s.trust.private}
	}
	return entriesOf(filepath.Dir(s.trust.private), fs.DirEntry.IsDir)
}

func entriesOf(dir string, wanted func(fs.DirEntry) bool) (paths []string) {
	entries, _ := os.ReadDir(dir) // a missing folder holds nothing
	for _, entry := range entries {
		if wanted(entry) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths
}

// purgePrivate erases a lesson from what the user's folder keeps for projects:
// notices yet to be shown, what was typed in recent sessions, and briefs.
func (e erasure) purgePrivate(dirs ...string) (err error) {
	isLog := func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) == ".jsonl" }
	for _, dir := range dirs {
		for _, path := range append(entriesOf(filepath.Join(dir, "typed"), isLog), filepath.Join(dir, "notices.jsonl")) {
			err = errors.Join(err, dropLines(path, e.ownsLine))
		}
		// A brief clips what it holds, and `reflect --prepare` makes it again.
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, "briefs")))
	}
	return err
}

// dropLines keeps the file's date, which says whether its session is current.
func dropLines(path string, unwanted func(line []byte) bool) error {
	info, err := os.Stat(path)
	// Rewriting a log that needs none could lose a line that a hook is adding.
	if err != nil || !anyLine(path, unwanted) {
		return nil //nolint:nilerr // a missing file has no lines
	}
	err = store.RewriteLines(path, func(line []byte) []byte {
		if unwanted(line) {
			return nil
		}
		return line
	})
	_ = os.Chtimes(path, time.Time{}, info.ModTime()) // a hook may have taken it since
	return err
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
	return e.feedback[value.Str] || slices.Contains(e.messages, erasureKey(value.Str)) ||
		slices.ContainsFunc(words.Split(value.Str), func(word string) bool { return e.lessons[word] })
}

// gatherMessages notes the whole of what was typed, for the feedback in this store.
func (s *Service) gatherMessages(e *erasure) error {
	for id := range e.feedback {
		feedback, found, err := s.store.Feedback(id)
		if err != nil {
			return err
		}
		if key := erasureKey(feedback.Text); found && key != "" && !slices.Contains(e.messages, key) {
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
