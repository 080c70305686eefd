// Package reader answers the life cycle's questions about words and commands, with no model.
package reader

import (
	"errors"
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/english/relate"
	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// Reader is a lifecycle.Reader. It is not safe for concurrent use.
type Reader struct {
	// Worktree is where the commands that it tries would run.
	Worktree string
	parsed   map[string]relate.Statement
	analysed map[string]*guard.Analysis
}

// Compile returns the guard in a text, or nil.
func (*Reader) Compile(text, message string, action lesson.Action) *lesson.Guard {
	return compile.Guard(compile.Input{Text: text, Message: message, Action: action})
}

// Compare reports whether two texts surely say the same, or the opposite.
func (r *Reader) Compare(older, newer string) (same, opposite bool) {
	relation := relate.Compare(cached(&r.parsed, older, relate.Parse), cached(&r.parsed, newer, relate.Parse))
	return relation == relate.Same, relation == relate.Opposite
}

// Forbids reports whether a text names each program that a guard stops, and
// ends in a ban on "it". The compiler alone does not know what "it" is.
func (r *Reader) Forbids(text string, g lesson.Guard) bool {
	text = strings.ToLower(strings.TrimRight(text, ".! "))
	ending := strings.LastIndexAny(text, ",;:.") + 1
	ban, found := strings.CutSuffix(text[ending:], " it")
	return found && !slices.ContainsFunc(g.Checks, func(check lesson.Check) bool {
		if check.Command == nil || !slices.Contains(words.Split(text[:ending]), check.Command.Program) {
			return true
		}
		// Who is to keep out of a program is not to use it.
		clause := strings.NewReplacer("stay away from", "never use", "keep away from", "never use").Replace(ban)
		named := r.Compile(clause+" "+check.Command.Program, "", lesson.Action{})
		return named == nil || named.State != lesson.GuardOn || !r.Stops(*named, check.Command.Program)
	})
}

// Allows reports whether a text permits, or asks for, what a guard stops.
func (r *Reader) Allows(text string, g lesson.Guard) bool {
	// A program that the compiler has never heard of is read as one that it knows.
	const known = "terraform"
	return r.allows(text, g) || slices.ContainsFunc(g.Checks, func(check lesson.Check) bool {
		if check.Command == nil {
			return false
		}
		fields := strings.Fields(text)
		for i, field := range fields {
			if name := strings.Trim(field, ".,;:!`"); strings.EqualFold(name, check.Command.Program) {
				fields[i] = strings.Replace(field, name, known, 1)
			}
		}
		check.Command = new(*check.Command)
		check.Command.Program = known
		return !strings.Contains(text, known) && r.allows(strings.Join(fields, " "), lesson.Guard{Checks: []lesson.Check{check}})
	})
}

func (r *Reader) allows(text string, g lesson.Guard) bool {
	// A rule that says "always" asks for nothing now, but would each time.
	message := english.Verbatim(strings.TrimPrefix(text, "Always "))
	// Words that open with the program tell of it, and are no order to run it.
	first, _, _ := strings.Cut(strings.ToLower(text), " ")
	asks := compile.ReadRequest(message).RunsInto(g, r.Worktree) || compile.ReadGrant(text).RunsInto(g, r.Worktree)
	return compile.Lifts(message, g) || asks && !slices.Contains(g.Triggers(), first)
}

// Stops reports whether a guard stops a command, wherever and after whatever it runs.
func (r *Reader) Stops(g lesson.Guard, command string) bool {
	g.Within = nil
	g.Checks = slices.DeleteFunc(slices.Clone(g.Checks), func(check lesson.Check) bool { return check.Kind != lesson.CommandCheck })
	analyse := func(command string) *guard.Analysis {
		return guard.Analyse(tool.Call{Command: command}, r.Worktree).OnBranch("")
	}
	_, stopped := guard.Trips(g, cached(&r.analysed, command, analyse), nil)
	return stopped
}

// Prove names the first of its own examples that a guard gets wrong.
func (r *Reader) Prove(g lesson.Guard) error {
	if failures := guard.Prove(g, r.Worktree); len(failures) > 0 {
		return errors.New(string(failures[0]))
	}
	return nil
}

// cached spares a long job from reading the same neighbours again and again.
func cached[T any](cache *map[string]T, text string, read func(string) T) T {
	const most = 10_000
	value, ok := (*cache)[text]
	if !ok {
		if *cache == nil || len(*cache) >= most {
			*cache = map[string]T{}
		}
		value = read(text)
		(*cache)[text] = value
	}
	return value
}
