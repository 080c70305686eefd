package shell

import (
	"path"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// fields expands words as far as is possible without running anything.
func (e *environment) fields(words []*syntax.Word) []string {
	var fields []string
	for _, word := range words {
		switch text := e.text(word); {
		case splits(word):
			fields = append(fields, strings.Fields(text)...)
		case word.Lit() != "":
			fields = append(fields, expandBraces(text)...)
		default:
			fields = append(fields, text)
		}
	}
	return fields
}

// splits reports whether the word is an unquoted variable, or "$@".
func splits(word *syntax.Word) bool {
	if len(word.Parts) != 1 {
		return false
	}
	if quoted, ok := word.Parts[0].(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
		p, ok := quoted.Parts[0].(*syntax.ParamExp)
		return ok && p.Param != nil && p.Param.Value == "@"
	}
	_, ok := word.Parts[0].(*syntax.ParamExp)
	return ok
}

func expandBraces(text string) []string {
	before, rest, _ := strings.Cut(text, "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(choices, ",") || len(text) > maxWords {
		return []string{text}
	}
	var words []string
	endings := expandBraces(after)
	for choice := range strings.SplitSeq(choices, ",") {
		for _, ending := range endings {
			if len(words) < maxWords {
				words = append(words, before+choice+ending)
			}
		}
	}
	return words
}

func (e *environment) text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return e.join(word.Parts, false)
}

func (e *environment) join(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text.WriteString(Unescape(p.Value, quoted))
		case *syntax.SglQuoted:
			if p.Dollar {
				text.WriteString(interpretEscapes(p.Value))
			} else {
				text.WriteString(p.Value)
			}
		case *syntax.DblQuoted:
			text.WriteString(e.join(p.Parts, true))
		case *syntax.ParamExp:
			text.WriteString(e.variable(p))
		case *syntax.CmdSubst:
			text.WriteString(e.substitute(p))
		default:
			text.WriteString(Unknown)
		}
	}
	return text.String()
}

func (e *environment) variable(p *syntax.ParamExp) string {
	if p.Param == nil || p.Exp != nil || p.Repl != nil || p.Slice != nil || p.Index != nil || p.Length || p.Excl {
		return Unknown
	}
	// The bound stops a variable that is doubled again and again.
	switch value, ok := e.variables[p.Param.Value]; {
	case ok && len(value) <= 16*maxWords:
		return value
	case p.Param.Value == "HOME":
		return "~"
	case p.Param.Value == "PWD":
		return e.dir
	}
	return Unknown
}

func (e *environment) substitute(c *syntax.CmdSubst) string {
	if len(c.Stmts) == 1 {
		if namesCurrentBranch(c.Stmts[0]) {
			return "HEAD"
		}
		if text := output(c.Stmts[0], frame{env: e}); text != "" {
			return strings.TrimRight(text, "\n")
		}
	}
	return Unknown
}

func namesCurrentBranch(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || firstWord(stmt) != "git" {
		return false
	}
	var line string
	for _, word := range call.Args[1:] {
		line += " " + word.Lit()
	}
	return line == " branch --show-current" || line == " rev-parse --abbrev-ref HEAD" || line == " symbolic-ref --short HEAD"
}

// Unescape drops the backslashes that a shell would, inside double quotes or outside any.
func Unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func interpretEscapes(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, `\n`, "\n"), `\t`, "\t")
}

// resolve makes a path absolute. It starts with Unknown if its folder is unknown.
func (e *environment) resolve(name string) string {
	switch {
	case name == "" || strings.HasPrefix(name, Unknown):
		return Unknown
	case path.IsAbs(name) || filepath.IsAbs(name) || name == "~" || strings.HasPrefix(name, "~/"):
		return name
	case strings.HasPrefix(e.dir, Unknown):
		return Unknown
	}
	return path.Join(e.dir, name)
}
