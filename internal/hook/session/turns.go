package session

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// takeTurn locks a file against the other hooks of its session, unless that takes too long.
func takeTurn(path string) (unlock func(), locked bool) {
	const patience, pause = 200 * time.Millisecond, 2 * time.Millisecond
	lock := flock.New(path+".lock", flock.SetPermissions(0o600))
	locked, err := lock.TryLock()
	if !locked && (err == nil || os.MkdirAll(filepath.Dir(path), 0o700) == nil) {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		locked, _ = lock.TryLockContext(ctx, pause)
	}
	return func() { _ = lock.Unlock() }, locked
}
