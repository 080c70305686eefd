package shell

import (
	"fmt"
	"strings"

	"rlhf/internal/guard/programs"
)

// ParsePowerShell is Parse for a PowerShell script. It rewrites the script as a
// POSIX one that runs the same programs; a variable's value stays unknown.
func ParsePowerShell(script, dir string) (Script, error) {
	if len(script) > maxBytes {
		return Script{}, fmt.Errorf("parse the command: %w", ErrTooComplex)
	}
	r := powerShellReader{rest: script}
	rewritten := r.block(0)
	if r.tooDeep {
		return Script{}, fmt.Errorf("parse the command: %w", ErrTooComplex)
	}
	return Parse(rewritten, dir)
}

type powerShellReader struct {
	rest    string
	tooDeep bool
}

// powerShellWord is a word's text, and the rewritten scripts that are nested in it.
type powerShellWord struct {
	text, nested string
	quoted       bool
}

func (w powerShellWord) posix() string {
	return "'" + strings.ReplaceAll(w.text, "'", `'\''`) + "'" + w.nested
}

func (r *powerShellReader) take(prefixes ...string) string {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(r.rest, prefix); ok {
			r.rest = rest
			return prefix
		}
	}
	return ""
}

func (r *powerShellReader) until(end string) (text string) {
	text, r.rest, _ = strings.Cut(r.rest, end)
	return text
}

func (r *powerShellReader) next() (char string) {
	n := min(1, len(r.rest))
	char, r.rest = r.rest[:n], r.rest[n:]
	return char
}

// block rewrites the statements up to a closing bracket.
func (r *powerShellReader) block(depth int) string {
	if depth > maxDepth {
		r.rest, r.tooDeep = "", true
	}
	var out strings.Builder
	for joint := ""; ; {
		command := r.command(depth)
		end := r.take("&&", "||", "|", ";", "\n", "&", ")", "}")
		if command != "" {
			out.WriteString(joint + command)
			if joint = "\n"; programs.Among(end, "&& || |") {
				joint = " " + end + " "
			}
		}
		if r.rest == "" || depth > 0 && programs.Among(end, ") }") {
			return out.String()
		}
	}
}

// command rewrites the words and redirections up to an operator.
func (r *powerShellReader) command(depth int) string {
	var words []powerShellWord
	var redirections strings.Builder
	called := false
	for r.skipSpace(); r.rest != ""; r.skipSpace() {
		switch {
		case len(words) == 0 && !strings.HasPrefix(r.rest, "&&") && r.take("&", ". ") != "":
			called = true
		case strings.IndexByte("&|;\n)}", r.rest[0]) >= 0:
			return posixCommand(words, called) + redirections.String()
		case len(words) == 1 && strings.HasPrefix(words[0].text, Unknown) && r.take("=", "+=") != "":
			words = nil // What is assigned may be a command.
		case r.take("2>&1", "*>&1") != "":
		default:
			if operator := r.take(">>", ">", "2>>", "2>", "*>>", "*>"); operator != "" {
				r.skipSpace()
				redirections.WriteString(" " + strings.TrimPrefix(operator, "*") + asPath(r.word(depth)).posix())
			} else {
				words = append(words, r.word(depth))
			}
		}
	}
	return posixCommand(words, called) + redirections.String()
}

func (r *powerShellReader) skipSpace() {
	for {
		switch r.take(" ", "\t", "\r", ",", "`\n", "`\r\n", "\uFEFF", "<#", "#") {
		case "":
			return
		case "<#":
			r.until("#>")
		case "#":
			comment, _, _ := strings.Cut(r.rest, "\n")
			r.rest = r.rest[len(comment):]
		}
	}
}

func (r *powerShellReader) word(depth int) powerShellWord {
	var text, nested strings.Builder
	quoted, inQuotes := r.rest != "" && strings.IndexByte(`'"@`, r.rest[0]) >= 0, false
	for r.rest != "" && (inQuotes || strings.IndexByte(" \t\r\n,&|;)}>", r.rest[0]) < 0) {
		switch {
		case r.take("`n") != "":
			text.WriteString("\n")
		case r.take("`") != "":
			text.WriteString(r.next())
		case inQuotes && r.take(`""`) != "":
			text.WriteString(`"`)
		case r.take(`"`) != "":
			inQuotes = !inQuotes
		case r.take("$(") != "", !inQuotes && r.take("(", "{", "@(", "@{") != "":
			nested.WriteString(`"$(` + r.block(depth+1) + "\n)\"")
			text.WriteString(Unknown)
		case r.take("$") != "":
			r.skipVariable()
			if text.WriteString(Unknown); !inQuotes && strings.HasPrefix(r.rest, "=") {
				return powerShellWord{text.String(), nested.String(), quoted}
			}
		case inQuotes:
			text.WriteString(r.next())
		case r.take("@'") != "":
			text.WriteString(strings.TrimLeft(r.until("\n'@"), "\r\n"))
		case r.take(`@"`) != "":
			text.WriteString(strings.TrimLeft(r.until("\n\"@"), "\r\n"))
		case r.take("'") != "":
			if text.WriteString(r.until("'")); strings.HasPrefix(r.rest, "'") {
				text.WriteString("'")
			}
		default:
			text.WriteString(r.next())
		}
	}
	return powerShellWord{text.String(), nested.String(), quoted}
}

func (r *powerShellReader) skipVariable() {
	if r.take("{") != "" {
		r.until("}")
	}
	r.rest = strings.TrimLeft(r.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:?")
}
