// Command rlhf gives coding agents a memory of their users' corrections.
package main

import (
	"os"
	"runtime/debug"

	"rlhf/internal/cli"
	"rlhf/internal/hook/early"
)

// softMemoryLimit makes the collector work harder before a long job doubles its heap.
const softMemoryLimit = 300 << 20

func main() {
	early.Finish(cli.EffectOf)
	if len(os.Args) > 1 && os.Args[1] != "hook" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	os.Exit(cli.Main(os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
