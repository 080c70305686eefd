package shell

import (
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// filter records the files of a program that takes an expression and then
// files, which it reads or else edits in place.
func (w *walker) filter(inv *programs.Invocation, f frame) {
	// The sed of macOS takes an empty suffix as a word of its own.
	files := inv.Operands
	if inv.Program == "sed" {
		files = slices.DeleteFunc(slices.Clone(files), func(operand string) bool { return operand == "" })
	}
	expressions := slices.Concat(inv.Values("--expression"), inv.Values("-e"), inv.Values("--regexp"))
	if len(expressions) == 0 && !inv.Has("--file", "--from-file") && len(files) > 0 {
		expressions, files = files[:1], files[1:]
	}
	if !editsInPlace(inv) {
		if !inv.Has("--files") {
			w.access(f, lesson.Read, files...)
		}
		return
	}
	file := tool.File{Access: lesson.Modify}
	for _, expression := range expressions {
		added, removed := sedChanges(expression)
		file.Added, file.Removed = file.Added+added, file.Removed+removed
	}
	w.each(f, File{File: file}, files)
}

func editsInPlace(inv *programs.Invocation) bool {
	return inv.Has("--in-place", "--inplace") || inv.Program == "perl" && inv.Has("-i") ||
		inv.Program == "awk" && inv.Value("-i") == "inplace"
}

// sedChanges returns the text that a sed script puts in and takes out.
func sedChanges(script string) (added, removed string) {
	for commands := 0; script != "" && commands < maxWords; commands++ {
		script = strings.TrimLeft(script, "0123456789$,!{}; \t\n")
		switch {
		case len(script) < 2:
			return added, removed
		case script[0] == '/':
			_, script = cutDelimited(script[1:], '/')
		case script[0] == 's':
			old, rest := cutDelimited(script[2:], script[1])
			replacement, rest := cutDelimited(rest, script[1])
			added += Unescape(interpretEscapes(replacement), false) + "\n"
			removed += Unescape(old, false) + "\n"
			script = strings.TrimLeft(rest, "gipIme")
		case strings.IndexByte("aic", script[0]) >= 0:
			return added + Unescape(interpretEscapes(script[1:]), false) + "\n", removed
		default:
			script = script[1:]
		}
	}
	return added, removed
}

func cutDelimited(text string, delimiter byte) (before, after string) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[:i], text[i+1:]
		case '\\':
			i++
		}
	}
	return text, ""
}
