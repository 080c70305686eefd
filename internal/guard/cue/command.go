package cue

import (
	"slices"
	"strings"

	"rlhf/internal/guard"
	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// commandCues reads a command line. What it runs in the end counts, so
// `uv run pytest` is met by pytest however that is started.
// A named one comes from a lesson's text.
func commandCues(text string, named bool) (cues []cue) {
	runs := innermost(guard.ReadExample(strings.TrimPrefix(strings.Trim(text, "` "), "$ ")))
	if doers := slices.DeleteFunc(slices.Clone(runs), onlyShows); len(doers) > 0 {
		runs = doers
	}
	for _, run := range runs {
		if strings.ContainsAny(run.Program, "*"+shell.Unknown) || run.Program == "" {
			continue
		}
		wanted := commandOf(run, named)
		metBy := func(c *Call, within []string) bool {
			return slices.ContainsFunc(c.action.Runs(), func(ran shell.Run) bool {
				return ran.Program == wanted.Program && widened(ran).Matches(wanted) && c.action.RunsWithin(ran, within)
			})
		}
		cues = append(cues, cue{Match{Kind: Command, Cue: text, Key: keyOfCommand(wanted)}, metBy})
	}
	return cues
}

// innermost leaves out the wrappers. One stays in place of a package's script
// or a bare shell, whose name says nothing.
func innermost(runs []shell.Run) (kept []shell.Run) {
	for i := 0; i < len(runs); i++ {
		if !wraps(runs, i) {
			kept = append(kept, runs[i])
			continue
		}
		inner := runs[i+1]
		isScript := words.Among(runs[i].Program, "pnpm yarn bun") && words.Among(runs[i].Sub(), "run") && !programs.Known(inner.Program)
		if isScript || len(inner.Args) == 0 && (inner.IsShell() || words.Among(inner.Program, "python node")) {
			kept = append(kept, runs[i])
			i++
		}
	}
	return kept
}

func wraps(runs []shell.Run, i int) bool {
	return i+1 < len(runs) && len(runs[i+1].Via) > len(runs[i].Via)
}

// onlyShows reports whether a run prints what is there already, or nothing.
func onlyShows(run shell.Run) bool {
	const viewers = "cd pushd popd pwd ls tree find fd echo printf true false test [ set export rlhf " +
		"grep rg ag ack sed awk jq yq tr tee xargs " + shell.Readers
	return words.Among(run.Program, viewers) || run.Program == "git" && words.Among(run.Operand(0), "diff show log grep blame status ls-files")
}

// commandOf keeps what a call must have too. A lesson that says how to do a task, such as
// testing, matters most when the task is run with other flags. A given cue says
// when, so it keeps the flags that change what the task does.
func commandOf(run shell.Run, named bool) lesson.Command {
	c := lesson.Command{Program: run.Program, Sub: run.Operands[:run.Depth]}
	isTask := doesTask(run.Invocation)
	for _, operand := range run.Operands[run.Depth:] {
		isAnything := strings.Trim(operand, "*./…") == "" && (isTask || operand != ".")
		if !isAnything && !strings.Contains(operand, shell.Unknown) {
			c.Args = append(c.Args, operand)
		}
	}
	if !isTask {
		for _, flag := range run.Flags {
			c.Flags = append(c.Flags, flag.Name)
		}
	} else if !named {
		for _, flag := range run.Job().Flags {
			if name, _, _ := strings.Cut(flag, "="); !run.IsSetting(name) {
				c.Flags = append(c.Flags, name)
			}
		}
	}
	return c
}

// widened adds the folders and files above those that a run is given: one
// test in tests/api meets the cue `pytest tests/api`.
func widened(run shell.Run) *programs.Invocation {
	inv := run.Invocation
	inv.Operands = slices.Clone(run.Operands)
	for _, operand := range run.Operands {
		for at := 1; at < min(len(operand), maxOperand); at++ {
			if operand[at] == '/' || strings.HasPrefix(operand[at:], "::") {
				inv.Operands = append(inv.Operands, operand[:at])
			}
		}
	}
	return &inv
}

const maxOperand = 256

func keyOfCommand(c lesson.Command) Key {
	for _, list := range [][]string{c.Args, c.Flags, c.Sub} {
		for _, word := range slices.Backward(list) {
			isShortFlag := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
			if !strings.Contains(word, "*") && !isShortFlag {
				return keyOf("run", c.Program, stem(word))
			}
		}
	}
	return keyOf("run", c.Program)
}

// stem drops what matching overlooks in a word: a package's version, and the ends of a path.
func stem(word string) string {
	word = strings.TrimPrefix(strings.TrimSuffix(word, "/"), "./")
	if end := strings.IndexAny(word[min(1, len(word)):], "@=<>~[!"); end >= 0 {
		word = word[:end+1]
	}
	return strings.TrimRight(word, "/")
}

func appendRunKeys(keys []Key, run shell.Run) []Key {
	keys = append(keys, keyOf("run", run.Program))
	for _, operand := range widened(run).Operands {
		keys = append(keys, keyOf("run", run.Program, stem(operand)))
	}
	for _, flag := range run.Flags {
		keys = append(keys, keyOf("run", run.Program, stem(flag.Name)), keyOf("run", run.Program, stem(flag.Value)))
	}
	return keys
}
