// Package shell works out what a shell script would run and which files it
// would touch, without running it. What depends on a run is left unknown.
package shell

import (
	"errors"
	"fmt"
	"path/filepath"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/tool"
)

// Unknown stands, within a word, for text that only a run would reveal.
const Unknown = "\uFFFD"

// The limits keep a hook quick on any script.
const (
	maxBytes    = 1 << 20
	maxBrackets = 20000
	maxDepth    = 200
	maxSteps    = 5000
	maxWords    = 256
)

// ErrTooComplex is returned for a script that is too long or too deeply nested.
var ErrTooComplex = errors.New("the command is too long or too deeply nested to check")

// Script is what a script does, in order.
type Script struct {
	Runs     []Run
	Files    []File
	Searches []tool.Search
	// Proven indexes the Runs that have succeeded if the script has.
	Proven []int
}

// Run is one invocation of a program.
type Run struct {
	programs.Invocation
	// Via names the wrappers that run it, outermost first.
	Via []string
	// After indexes the Runs that have succeeded whenever this one starts.
	After []int
	// Dir is the folder that it starts in; empty if only a run would tell.
	Dir string
	// Cleared names the variables unset or emptied for it; "*" is all of them.
	Cleared []string
	// Assigned names the variables that the script has set by then.
	Assigned []string
	// Settings are those assignments in order, as NAME=value.
	Settings []string
	// Stdin is the text that it reads, if that is known.
	Stdin string
	// PipedTo names the programs that read its output.
	PipedTo []string
	// Chained is set if another command follows it.
	Chained bool
	// Remote is set in a container or on another machine, whose files are not
	// recorded. Dir is then where its wrapper starts.
	Remote   bool
	wrappers []*programs.Invocation
}

// File is an access to a file. Its path is absolute, or starts with ~.
type File struct {
	tool.File
	// Step is the number of Runs that had started by the time of the access.
	Step int
	// Captured marks a redirection of output that is not known beforehand.
	Captured bool
	// Moved marks a deletion that only gives the file another name.
	Moved bool
}

// ParseCall analyses a call's command, in the language of its shell.
func ParseCall(call tool.Call) (Script, error) {
	switch {
	case call.PowerShell:
		return ParsePowerShell(call.Command, call.Dir)
	case call.Command != "":
		return Parse(call.Command, call.Dir)
	}
	return Script{}, nil
}

// Parse analyses a script that starts in the folder dir. With an error, the
// result holds whatever could be understood.
func Parse(script, dir string) (Script, error) {
	w := walker{}
	w.out.Proven = w.script(script, frame{env: &environment{dir: filepath.ToSlash(dir)}})
	if w.err != nil {
		w.out.Proven = nil
		return w.out, fmt.Errorf("parse the command: %w", w.err)
	}
	return w.out, nil
}
