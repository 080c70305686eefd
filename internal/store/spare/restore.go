package spare

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/store"
)

const lossesFile = "losses.jsonl"

// loss is how far the copy had got when the store with some mark vanished. If
// that store returns, as from a stash, only what lies beyond is news: the rest
// may have been purged since.
type loss struct {
	Mark string         `json:"mark"`
	Ends map[string]end `json:"ends"`
}

// Restore brings back what the store has lost, and reports whether there was
// any. Logs that were put there from elsewhere win, and the copy is set aside.
func (c Copy) Restore() (restored bool, err error) {
	if mark := markIn(c.Dir); mark == "" || mark == markIn(c.Store) {
		return false, nil
	}
	err = c.locked(time.Minute, func() (err error) {
		if Holds(c.Store) && !c.paired() {
			time.Sleep(settle)
		}
		if !c.paired() && markIn(c.Dir) != "" {
			restored, err = c.restore()
		}
		return err
	})
	return restored, err
}

func (c Copy) restore() (bool, error) {
	losses, _ := jsonl.ReadValues[loss](filepath.Join(c.Dir, lossesFile)) // with no file there was none
	mark, journal := markIn(c.Store), c.file(store.Journal)
	var known map[string]end
	if i := slices.IndexFunc(losses, func(l loss) bool { return l.Mark == mark }); i >= 0 {
		known = losses[i].Ends
	} else if !Holds(c.Dir) {
		return false, os.RemoveAll(c.Dir)
	} else if sizeOf(journal.log) > 0 && !endOf(journal.copy).isIn(journal.log) {
		return false, os.Rename(c.Dir, c.Dir+"-"+rand.Text()[:8])
	}
	lost := loss{markIn(c.Dir), map[string]end{}}
	for _, name := range logs() {
		lost.Ends[name] = endOf(c.file(name).copy)
	}
	if err := jsonl.AppendValues(filepath.Join(c.Dir, lossesFile), lost); err != nil {
		return false, err
	}
	changed, err := merge(c.Dir, c.Store, known)
	if err != nil {
		return false, err
	}
	return changed, c.pair()
}

// SetAside returns the copies in a private folder whose logs others replaced.
func SetAside(private string) (dirs []string) {
	entries, _ := os.ReadDir(private) // a missing folder holds none
	for _, entry := range entries {
		if matched, _ := filepath.Match(Folder+"-*", entry.Name()); matched {
			dirs = append(dirs, filepath.Join(private, entry.Name()))
		}
	}
	return dirs
}

// Merge puts the logs of an earlier folder before those of a store.
func Merge(earlier, storeDir string) error {
	_, err := merge(earlier, storeDir, nil)
	return err
}

func merge(earlier, storeDir string, known map[string]end) (changed bool, err error) {
	s, err := store.Open(storeDir, store.Options{})
	if err != nil {
		return false, err
	}
	err = s.Exclusively(context.Background(), func() error {
		// The journal goes first, or the feedback would be learned from again.
		for _, name := range logs() {
			var from int64
			if known[name].isIn(s.Path(name)) {
				from = known[name].Size
			}
			did, err := putFirst(filepath.Join(earlier, name), s.Path(name), from)
			if changed = changed || did; err != nil {
				return err
			}
		}
		return nil
	})
	return changed, errors.Join(err, s.Close())
}

// Append puts the journal of an earlier folder after a store's, so that what
// was decided there outweighs what has merely been offered again here.
func Append(earlier, storeDir string) error {
	if _, err := putFirst(filepath.Join(storeDir, store.Journal), filepath.Join(earlier, store.Journal), 0); err != nil {
		return err
	}
	return Merge(earlier, storeDir)
}
