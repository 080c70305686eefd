package meaning

import (
	"sync"

	"rlhf/internal/boot/stack"
)

// ahead starts work on another core, and returns what waits for it. If no core
// has taken it by then, the one who waits does it. A panic reaches only those who
// wait, so a hook can still fail open.
func ahead(work func()) (wait func()) {
	wait = sync.OnceFunc(work)
	go func() {
		defer func() { _ = recover() }()
		stack.Grow()
		wait()
	}()
	return wait
}
