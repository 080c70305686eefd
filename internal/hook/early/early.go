// Package early answers a hook call during package initialisation. Go starts a
// package once its imports are ready, in the order of their paths, so this one
// comes before SQLite, the network and the command line. A quiet call ends the
// process without them.
package early

import (
	"os"
	"runtime/debug"

	"rlhf/internal/boot"
	"rlhf/internal/guard"
	"rlhf/internal/hook"
)

// effectOf is set by Finish, and so is there after boot.Need.
var effectOf guard.EffectOf

// answering is set if the process is a hook call.
var answering bool

func init() {
	command, isHook := hook.CommandIn(os.Args[1:])
	if !isHook {
		return
	}
	answering = true
	boot.Early(func() {
		hook.Run(command, os.Stdin, os.Stdout, func(args []string) guard.Effect {
			boot.Need()
			return effectOf(args)
		})
		os.Exit(0)
	})
}

// Finish gives a hook call that is still going what only main can supply. It
// returns only if the process is not one.
func Finish(commands guard.EffectOf) {
	effectOf = commands
	if answering {
		// Few hooks reach the 12 MB that this allows before the first collection.
		debug.SetGCPercent(300)
	}
	boot.Done()
}
