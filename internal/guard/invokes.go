package guard

import (
	"slices"

	"rlhf/internal/guard/shell"
)

// Invokes reports whether the call runs a program with some word among its arguments.
func (a *Analysis) Invokes(program, word string) bool {
	return slices.ContainsFunc(a.runs, func(run shell.Run) bool { return run.Program == program && slices.Contains(run.Args, word) })
}
