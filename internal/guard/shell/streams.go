package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// input follows the substitutions in a statement's redirections, and returns
// the text that the statement reads, if that is known.
func (w *walker) input(stmt *syntax.Stmt, f frame) string {
	for _, r := range stmt.Redirs {
		w.substitutions(r, f)
	}
	return inputText(stmt, f)
}

func inputText(stmt *syntax.Stmt, f frame) string {
	text := f.stdin
	for _, r := range stmt.Redirs {
		switch {
		case r.Hdoc != nil:
			text = f.env.join(r.Hdoc.Parts, true)
		case r.Op == syntax.WordHdoc:
			text = f.env.text(r.Word) + "\n"
		}
	}
	return text
}

// output returns the text that a statement prints, or "" if that is unknown.
func output(stmt *syntax.Stmt, f frame) string {
	f.stdin = inputText(stmt, f)
	switch c := stmt.Cmd.(type) {
	case *syntax.Block:
		var text strings.Builder
		for _, inner := range c.Stmts {
			text.WriteString(output(inner, f))
		}
		return text.String()
	case *syntax.CallExpr:
		if programs.Among(firstWord(stmt), "echo printf cat tee pwd which find") {
			return printed(f.env.fields(c.Args), f)
		}
	}
	return ""
}

func printed(argv []string, f frame) string {
	args := argv[1:]
	switch {
	case argv[0] == "pwd":
		return f.env.dir
	case argv[0] == "tee", argv[0] == "cat" && len(args) == 0:
		return f.stdin
	case argv[0] == "cat", len(args) == 0:
		return ""
	case argv[0] == "find":
		inv := programs.Parse(argv)
		return strings.Join(found(&inv), "\n")
	case argv[0] == "printf":
		return printf(args[0], args[1:])
	case programs.Among(args[0], "-e -n -ne -en"):
		return interpretEscapes(strings.Join(args[1:], " ")) + "\n"
	}
	return strings.Join(args, " ") + "\n"
}

func printf(format string, args []string) string {
	text := interpretEscapes(format)
	if len(args) > maxWords {
		args = args[:maxWords]
	}
	for _, arg := range args {
		if strings.Contains(text, "%s") {
			text = strings.Replace(text, "%s", arg, 1)
		} else {
			text += arg + "\n"
		}
	}
	return text
}

// redirect records the files that a statement's redirections touch.
func (w *walker) redirect(stmt *syntax.Stmt, f frame) {
	for _, r := range stmt.Redirs {
		switch r.Op {
		case syntax.RdrIn:
			w.access(f, lesson.Read, f.env.text(r.Word))
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll, syntax.AppOut, syntax.AppAll:
			file := tool.File{Path: f.env.text(r.Word), Access: lesson.Modify, Whole: r.Op != syntax.AppOut && r.Op != syntax.AppAll}
			if r.N == nil || r.N.Value == "1" {
				file.Added = output(stmt, f)
			}
			w.record(f, File{File: file, Captured: file.Added == ""})
		default:
		}
	}
}
