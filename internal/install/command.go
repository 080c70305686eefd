package install

import (
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/guard/shell"
	"rlhf/internal/host"
)

// These make bash exit with 1, a mere warning, where it would exit with 126 or
// 127. Unlike `|| exit 1`, they let the hook take the shell's process.
const failOpenBefore, failOpenAfter = "shopt -s execfail; exec ", "; exit 1"

// alwaysSucceed hides any failure of the hook, in bash and in PowerShell.
const alwaysSucceed = "; exit 0"

// hookCommand returns the shell command that calls binary for a host.
func hookCommand(binary string, h host.Host, mustSucceed bool) string {
	arguments := " hook " + h.Name()
	if mustSucceed {
		arguments += alwaysSucceed
	}
	switch {
	case isWindowsPath(binary):
		return portableWord(strings.ReplaceAll(binary, `\`, "/")) + arguments
	case h.Setup().BlocksOnShellError:
		return failOpenBefore + shellWord(binary) + arguments + failOpenAfter
	}
	return shellWord(binary) + arguments
}

// singleQuotes are all alike to PowerShell.
const singleQuotes = "'‘’‚‛"

// portableWord quotes an absolute path for both Git Bash and PowerShell. Its
// root stays bare, since PowerShell takes a word that starts with a quote for text.
func portableWord(path string) string {
	if !strings.ContainsFunc(path, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/:._-", r)
	}) {
		return path
	}
	root, rest, _ := strings.Cut(path, "/")
	for _, quote := range singleQuotes {
		rest = strings.ReplaceAll(rest, string(quote), `'"`+string(quote)+`"'`)
	}
	return root + "/'" + rest + "'"
}

// shellWord quotes a path for a POSIX shell, which on Windows is Git Bash.
func shellWord(path string) string {
	if isWindowsPath(path) {
		path = strings.ReplaceAll(path, `\`, "/")
	}
	if quoted, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
		return quoted
	}
	// Quote refuses characters that do not print, which single quotes carry well.
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

func isWindowsPath(path string) bool {
	return strings.HasPrefix(path, `\\`) || strings.HasPrefix(path, "//") || len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/")
}

// hookCall is a call of `rlhf hook HOST` within a shell command.
type hookCall struct {
	// program is empty where it depends on the shell's variables.
	program string
	// plain marks a form that init writes or once wrote: an absolute path, and
	// nothing of a person's own in the command.
	plain bool
}

// findHookCall looks in command for a program that is named like rlhf, or is
// binary, with the arguments `hook hostName`.
func findHookCall(command, hostName, binary string) (found hookCall, ok bool) {
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return hookCall{}, false
	}
	source := func(node syntax.Node) string { return command[node.Pos().Offset():node.End().Offset()] }
	syntax.Walk(script, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		for i := 0; isCall && i+2 < len(call.Args); i++ {
			word := source(call.Args[i])
			if call.Args[i+1].Lit() != "hook" || call.Args[i+2].Lit() != hostName {
				continue
			}
			program := literal(call.Args[i].Parts, false)
			if isOurName(strings.Trim(word, `'"`)) || program != "" && shellWord(program) == shellWord(binary) {
				absolute := strings.HasPrefix(program, "/") || isWindowsPath(program)
				bare := word + " hook " + hostName
				written := slices.Contains([]string{bare, bare + alwaysSucceed, failOpenBefore + bare + failOpenAfter}, command)
				found, ok = hookCall{program, absolute && written}, true
			}
		}
		return !ok
	})
	return found, ok
}

// literal unquotes a word, or returns "" if the shell would expand it.
func literal(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			inner := literal(part.Parts, true)
			if inner == "" {
				return ""
			}
			text.WriteString(inner)
		case *syntax.Lit:
			if !quoted && text.Len() == 0 && strings.HasPrefix(part.Value, "~") {
				return ""
			}
			text.WriteString(shell.Unescape(part.Value, quoted))
		default:
			return ""
		}
	}
	return text.String()
}
