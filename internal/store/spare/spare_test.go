package spare

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"rlhf/internal/jsonl"
	"rlhf/internal/store"
	_ "rlhf/internal/store/sqlite"
)

// Whatever git does to the folder, the journal has each line that was written
// and not erased, once and in order.
func TestNothingIsLostAndNothingErasedReturns(t *testing.T) {
	for seed := range uint64(6) {
		random, dir := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		c := Copy{Store: filepath.Join(dir, "store"), Dir: filepath.Join(dir, Folder)}
		journal := c.file(store.Journal).log
		var want, stashes []string
		for step := range 20 {
			var err error
			switch choice := random.IntN(6); {
			case choice < 2 || len(want) < 2:
				want = append(want, fmt.Sprintf("{\"id\":\"%d\"}\n", step))
				err = errors.Join(jsonl.Note(journal, []byte(want[len(want)-1])), c.KeepLessons())
			case choice == 2:
				err = os.RemoveAll(c.Store)
			case choice == 3:
				stashes = append(stashes, filepath.Join(dir, fmt.Sprint(step)))
				err = os.Rename(c.Store, stashes[len(stashes)-1])
			case choice == 4 && len(stashes) > 0:
				err = errors.Join(os.RemoveAll(c.Store), os.CopyFS(c.Store, os.DirFS(stashes[random.IntN(len(stashes))])))
			default:
				i := random.IntN(len(want))
				want = slices.Delete(want, i, i+1)
				err = errors.Join(os.WriteFile(journal, []byte(strings.Join(want, "")), 0o600), c.Renew())
			}
			_, restoreErr := c.Restore()
			got, readErr := os.ReadFile(journal)
			if err = errors.Join(err, restoreErr, readErr, c.Keep()); err != nil || string(got) != strings.Join(want, "") {
				t.Fatalf("seed %d, step %d: got %q, want %q, error %v", seed, step, got, want, err)
			}
		}
	}
}
