package cue

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/shell"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// namedCues finds the paths and commands that a lesson's text names.
func namedCues(text string) (cues []cue) {
	spans := strings.Split(text, "`")
	for i, span := range spans {
		if isCode := i%2 == 1 && i+1 < len(spans); isCode {
			cues = append(cues, cuesOfCode(strings.TrimSpace(span))...)
		} else {
			cues = append(cues, cuesOfProse(span)...)
		}
	}
	for i := range cues {
		cues[i].Named = true
	}
	return cues[:min(len(cues), 2*lesson.MaxListed)]
}

func cuesOfCode(code string) []cue {
	first, _, hasArgs := strings.Cut(code, " ")
	switch {
	case !hasArgs && looksLikePath(code):
		return pathCues(code)
	case code == "" || strings.ContainsAny(first, "(){}<>:\"'") || !hasArgs && isCommonplace(code):
		return nil
	}
	return commandCues(code, true)
}

// isCommonplace tells the programs whose bare name is more often a method's or a variable's.
func isCommonplace(name string) bool {
	return onlyShows(shell.Run{Invocation: programs.Parse([]string{name})}) || words.Among(name, "time date env type read source command exec")
}

func cuesOfProse(prose string) (cues []cue) {
	fields := strings.Fields(prose)
	for i, field := range fields {
		word := trimmed(field)
		if looksLikePath(word) {
			cues = append(cues, pathCues(word)...)
			continue
		}
		if word == "" || strings.ToLower(word) != word || !programs.Known(word) {
			continue
		}
		before, after := "", fields[i+1:]
		if i > 0 {
			before = strings.ToLower(trimmed(fields[i-1]))
		}
		if !strings.HasSuffix(field, word) {
			after = nil
		}
		if command := commandInProse(before, word, after); command != "" {
			cues = append(cues, commandCues(command, true)...)
		}
	}
	return cues
}

func trimmed(field string) string {
	return strings.TrimRight(strings.TrimLeft(field, `("'“‘`), `.,;:!?)"'”’`)
}

// commandInProse returns the command that starts at a program's name, if the
// words around it leave no doubt that it is one.
func commandInProse(before, program string, after []string) string {
	isRun := words.Among(before, "run runs running")
	if words.Among(program, "make just task go next") && !isRun {
		return ""
	}
	argv, read := []string{program}, programs.Parse([]string{program})
	for _, field := range after {
		word := trimmed(field)
		longer := programs.Parse(append(slices.Clip(argv), word))
		isTask := !doesTask(read) && doesTask(longer) || len(argv) == 1 && isRun && program == "make"
		isFlag := len(word) > 1 && word[0] == '-' && strings.Trim(word, "-") != ""
		isSub := longer.Depth > read.Depth && longer.Depth == len(longer.Operands)
		isWrapped := programs.Known(word) && read.Depth > 0 && len(longer.Runs()) > 0
		if !isTask && !isFlag && !isSub && !isWrapped {
			break
		}
		if argv, read = append(argv, word), longer; word != field {
			break
		}
	}
	isTool := doesTask(read) || words.Among(program, "npm npx pnpm yarn bun pip uv poetry pipenv conda")
	if len(argv) > 1 || isTool && words.Among(before, "run use with not never of over") {
		return strings.Join(argv, " ")
	}
	return ""
}

func doesTask(inv programs.Invocation) bool { return slices.ContainsFunc(programs.Tasks, inv.Does) }

// looksLikePath may take "and/or" or "e.g" for one, since no file has such a name.
func looksLikePath(word string) bool {
	if !strings.ContainsFunc(word, unicode.IsLetter) || strings.ContainsAny(word, ":=<>$|") {
		return false
	}
	ending := path.Ext(word)
	hasEnding := len(ending) > 1 && !strings.ContainsAny(ending, "()")
	if strings.HasPrefix(word, "/") {
		// More often a route than a folder.
		return hasEnding
	}
	isBuildFile := unicode.IsUpper(rune(word[0])) && strings.HasSuffix(word, "file") && word != "Profile"
	return hasEnding || isBuildFile || strings.Contains(word, "/")
}
