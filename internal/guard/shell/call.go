package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/guard/programs"
)

func (w *walker) call(c *syntax.CallExpr, f frame) []int {
	start := len(w.out.Runs)
	w.substitutions(c, f)
	argv := f.env.fields(c.Args)
	if len(argv) == 0 {
		assign(c.Assigns, f.env)
		return nil
	}
	if len(c.Assigns) > 0 {
		f = f.subshell()
		assign(c.Assigns, f.env)
	}
	if body, ok := f.env.functions[argv[0]]; ok {
		// Hiding the function while it runs ends any recursion.
		delete(f.env.functions, argv[0])
		defer func() { f.env.functions[argv[0]] = body }()
		f.env.setArguments(argv[1:])
		return w.stmt(body, f)
	}
	reader := len(w.out.Runs)
	proven := w.run(argv, f)
	if slices.ContainsFunc(w.out.Runs[reader:], runsUnknownScript) {
		w.pipe(start, reader)
	}
	return proven
}

// export records the builtin as a run, since what it sets may outlast the call.
func (w *walker) export(c *syntax.DeclClause, f frame) {
	if c.Variant.Value != "export" {
		return
	}
	argv := []string{"export"}
	for _, a := range c.Args {
		if a.Name != nil && a.Naked {
			argv = append(argv, a.Name.Value)
		} else if a.Name != nil {
			argv = append(argv, a.Name.Value+"="+f.env.variables[a.Name.Value])
		}
	}
	w.run(argv, f)
}

func assign(assigns []*syntax.Assign, env *environment) {
	for _, a := range assigns {
		switch {
		case a.Name == nil || a.Naked:
		case a.Append || a.Array != nil || a.Index != nil:
			env.set(a.Name.Value, Unknown)
		default:
			env.set(a.Name.Value, env.text(a.Value))
		}
	}
}

func (e *environment) setArguments(args []string) {
	for i, arg := range args {
		e.set(strconv.Itoa(i+1), arg)
	}
	e.set("@", strings.Join(args, " "))
}

// run records a command line, and whatever it runs in turn.
func (w *walker) run(argv []string, f frame) []int {
	for len(f.via) > 0 && len(argv) > 0 {
		name, value, ok := strings.Cut(argv[0], "=")
		if !ok || !syntax.ValidName(name) {
			break
		}
		f.env.set(name, value)
		argv = argv[1:]
	}
	if len(argv) == 0 || !w.enter() {
		return nil
	}
	defer w.leave()
	inv := programs.Parse(argv)
	if inv.OnlyAsks() {
		return nil
	}
	proven := []int{len(w.out.Runs)}
	w.out.Runs = append(w.out.Runs, Run{
		Invocation: inv, Via: f.via, wrappers: f.wrappers, After: f.after, Dir: cmp.Or(f.env.localDir, f.env.dir), Remote: f.env.remote,
		Cleared: f.env.cleared, Assigned: f.env.assigned, Settings: f.env.settings, Stdin: f.stdin,
	})
	f.env.builtin(&inv)
	if !inv.DryRun() {
		w.touch(&inv, f)
	}
	inner := w.inner(&inv, f)
	// What succeeds on another machine says nothing of the code here.
	if programs.Among(inv.Program, "ssh kubectl") {
		return proven
	}
	return append(proven, inner...)
}

func (w *walker) inner(inv *programs.Invocation, f frame) []int {
	script, commands := inv.Script(), inv.Runs()
	if inv.IsShell() && !inv.Has("-n") && (len(inv.Operands) == 0 || inv.Has("-s")) || inv.Program == "ssh" && script == "" {
		script, f.stdin = f.stdin, ""
	}
	if script == "" && len(commands) == 0 {
		return nil
	}
	if !programs.Among(inv.Program, "eval builtin command") {
		f = f.subshell()
		f.env.inherit(inv)
	}
	f.via, f.wrappers = append(slices.Clip(f.via), inv.Program), append(slices.Clip(f.wrappers), inv)
	if script != "" {
		return w.script(script, f)
	}
	var proven []int
	for _, argv := range commands {
		proven = append(proven, w.run(supplyOperands(inv, argv, f.stdin), f)...)
	}
	return proven
}

// supplyOperands fills in what find and xargs hand to their command, if known.
func supplyOperands(inv *programs.Invocation, argv []string, stdin string) []string {
	placeholder, operands := "{}", strings.Fields(stdin)
	switch {
	case inv.Program == "find":
		operands = found(inv)
	case inv.Program != "xargs":
		return argv
	case inv.Has("-I"):
		placeholder = inv.Value("-I")
	default:
		return slices.Concat(argv, operands)
	}
	if at := slices.Index(argv, placeholder); at > 0 {
		return slices.Concat(argv[:at], operands, argv[at+1:])
	}
	return argv
}

// inherit applies what a wrapper does to the process that it starts.
func (e *environment) inherit(inv *programs.Invocation) {
	if inv.RunsElsewhere() {
		e.remote, e.localDir = true, cmp.Or(e.localDir, e.dir)
		e.variables, e.functions, e.settings = nil, nil, nil
		for _, setting := range inv.Values("--env") {
			if name, value, ok := strings.Cut(setting, "="); ok {
				e.set(name, value)
			}
		}
	}
	e.exitOnError = inv.IsShell() && inv.Has("-e")
	if inv.IsShell() && len(inv.Operands) > 2 {
		e.setArguments(inv.Operands[2:])
	}
	if inv.Has("--chdir") {
		e.dir = e.resolve(inv.Value("--chdir"))
	}
	e.cleared = append(e.cleared, inv.Values("--unset")...)
	if inv.Has("--ignore-environment") {
		e.cleared = append(e.cleared, "*")
	}
}

// builtin applies the commands that change the shell's own state.
func (e *environment) builtin(inv *programs.Invocation) {
	switch inv.Program {
	case "cd", "pushd", "popd":
		target := inv.Operand(0)
		switch {
		case target == "-" || inv.Program == "popd":
			target = e.previousDir
		case target == "":
			target = "~"
		}
		e.dir, e.previousDir = e.resolve(target), e.dir
	case "unset":
		for _, name := range inv.Operands {
			e.set(name, "")
		}
	case "read":
		for _, name := range inv.Operands {
			e.set(name, Unknown)
		}
	case "set":
		e.exitOnError = (e.exitOnError || inv.Has("-e")) && !slices.Contains(inv.Args, "+e")
	}
}
