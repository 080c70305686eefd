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
			w.search(inv, files, f)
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

// search records a grep or rg that shows lines of the files that its globs choose.
func (w *walker) search(inv *programs.Invocation, folders []string, f frame) {
	globs := slices.Concat(inv.Values("--include"), inv.Values("--glob"), inv.Values("--iglob"))
	descends := inv.Program == "rg" || inv.Program == "grep" && inv.Has("--recursive") && !inv.Has("-L")
	if len(globs) == 0 || !descends || f.env.remote ||
		inv.Has("-l", "--files-with-matches", "--files-without-match", "-c", "--count", "--count-matches", "-q", "--quiet", "--silent") {
		return
	}
	for _, glob := range slices.Concat(inv.Values("--exclude"), inv.Values("--exclude-dir")) {
		globs = append(globs, "!"+glob)
	}
	if len(folders) == 0 {
		folders = []string{"."}
	}
	for _, folder := range folders {
		if folder = f.env.resolve(folder); !strings.Contains(folder, Unknown) && len(w.out.Searches) < maxWords {
			w.out.Searches = append(w.out.Searches, tool.Search{Folder: folder, Globs: globs})
		}
	}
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
