package shell

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/guard/programs"
)

// walker follows a script. Its methods for statements return the indexes of
// the runs that have succeeded if the statement has.
type walker struct {
	out          Script
	err          error
	steps, depth int
}

// environment is the state of one shell process.
type environment struct {
	dir, previousDir  string
	variables         map[string]string
	functions         map[string]*syntax.Stmt
	cleared, assigned []string
	settings          []string
	exitOnError       bool
	// remote is set in a container or on another machine, which was entered from localDir.
	remote   bool
	localDir string
}

// frame is the context of a statement.
type frame struct {
	env      *environment
	after    []int
	via      []string
	stdin    string
	wrappers []*programs.Invocation
}

func (f frame) subshell() frame {
	env := *f.env
	env.variables, env.functions = maps.Clone(env.variables), maps.Clone(env.functions)
	env.cleared, env.assigned = slices.Clone(env.cleared), slices.Clip(env.assigned)
	env.settings = slices.Clip(env.settings)
	f.env = &env
	return f
}

func (f frame) given(proven []int) frame {
	f.after = slices.Concat(f.after, proven)
	return f
}

func (e *environment) set(name, value string) {
	if e.variables == nil {
		e.variables = map[string]string{}
	}
	if _, known := e.variables[name]; !known {
		e.assigned = append(e.assigned, name)
	}
	e.variables[name], e.settings = value, append(e.settings, name+"="+value)
	if value == "" {
		e.cleared = append(e.cleared, name)
	}
}

// enter counts a step, and reports whether the limits allow it. If they do,
// the caller must leave.
func (w *walker) enter() bool {
	if w.steps++; w.steps > maxSteps || w.depth >= maxDepth {
		w.err = ErrTooComplex
		return false
	}
	w.depth++
	return true
}

func (w *walker) leave() { w.depth-- }

func (w *walker) script(text string, f frame) []int {
	// The parser recurses on brackets, and a stack overflow cannot be caught.
	if len(text) > maxBytes || strings.Count(text, "(")+strings.Count(text, "{") > maxBrackets {
		w.err = ErrTooComplex
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.TrimPrefix(text, "\uFEFF")), "")
	if err != nil {
		w.err = err
		return nil
	}
	return w.list(file.Stmts, f)
}

func (w *walker) list(stmts []*syntax.Stmt, f frame) []int {
	var kept, last []int
	for i, stmt := range stmts {
		start := len(w.out.Runs)
		last = w.stmt(stmt, f.given(kept))
		if i+1 < len(stmts) {
			w.chain(start)
		}
		if f.env.exitOnError || exitsOnFailure(stmt) {
			kept, last = append(kept, last...), nil
		}
	}
	return append(kept, last...)
}

func (w *walker) stmt(stmt *syntax.Stmt, f frame) []int {
	if stmt == nil || !w.enter() {
		return nil
	}
	defer w.leave()
	f.stdin = w.input(stmt, f)
	outer := *f.env
	proven := w.command(stmt.Cmd, f)
	w.redirect(stmt, frame{env: &outer, stdin: f.stdin})
	if stmt.Negated || stmt.Background {
		return nil
	}
	return proven
}

func (w *walker) command(command syntax.Command, f frame) []int {
	switch c := command.(type) {
	case nil:
	case *syntax.CallExpr:
		return w.call(c, f)
	case *syntax.BinaryCmd:
		return w.binary(c, f)
	case *syntax.Block:
		return w.list(c.Stmts, f)
	case *syntax.Subshell:
		return w.list(c.Stmts, f.subshell())
	case *syntax.TimeClause:
		return w.stmt(c.Stmt, f)
	case *syntax.IfClause:
		for ; c != nil; c = c.Else {
			w.list(c.Then, f.given(w.list(c.Cond, f)))
		}
	case *syntax.ForClause:
		w.loop(c, f)
	case *syntax.DeclClause:
		w.substitutions(c, f)
		assign(c.Args, f.env)
		w.export(c, f)
	case *syntax.FuncDecl:
		if f.env.functions == nil {
			f.env.functions = map[string]*syntax.Stmt{}
		}
		if c.Name != nil {
			f.env.functions[c.Name.Value] = c.Body
		}
	default:
		w.substitutions(c, f)
	}
	return nil
}

func (w *walker) binary(c *syntax.BinaryCmd, f frame) []int {
	start := len(w.out.Runs)
	switch c.Op {
	case syntax.AndStmt:
		left := w.stmt(c.X, f)
		w.chain(start)
		return slices.Concat(left, w.stmt(c.Y, f.given(left)))
	case syntax.OrStmt:
		left := w.stmt(c.X, f)
		w.stmt(c.Y, f)
		if fails(c.Y) {
			return left
		}
		return nil
	}
	left := w.stmt(c.X, f.subshell())
	f = f.subshell()
	f.stdin = output(c.X, f)
	readers := len(w.out.Runs)
	right := w.stmt(c.Y, f)
	w.pipe(start, readers)
	// A pager hides the exit status, but the agent has read the outcome.
	if programs.Among(firstWord(c.Y), "tail head tee cat") {
		return slices.Concat(left, right)
	}
	return right
}

func (w *walker) loop(c *syntax.ForClause, f frame) {
	w.substitutions(c.Loop, f)
	each, ok := c.Loop.(*syntax.WordIter)
	if !ok || len(each.Items) == 0 {
		w.list(c.Do, f)
		return
	}
	for _, item := range f.env.fields(each.Items) {
		f.env.set(each.Name.Value, item)
		w.list(c.Do, f)
	}
}

// substitutions follows the statements nested in a node.
func (w *walker) substitutions(node syntax.Node, f frame) {
	f.stdin = ""
	syntax.Walk(node, func(n syntax.Node) bool {
		stmt, ok := n.(*syntax.Stmt)
		if ok {
			w.stmt(stmt, f.subshell())
		}
		return !ok
	})
}

func firstWord(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

// exitsOnFailure recognises `command || exit 1`.
func exitsOnFailure(stmt *syntax.Stmt) bool {
	c, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && c.Op == syntax.OrStmt && fails(c.Y)
}

// fails reports whether the statement ends the script with a failure.
func fails(stmt *syntax.Stmt) bool {
	switch c := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(c.Stmts) > 0 && fails(c.Stmts[len(c.Stmts)-1])
	case *syntax.CallExpr:
		return firstWord(stmt) == "exit" && (len(c.Args) == 1 || c.Args[1].Lit() != "0")
	}
	return false
}
