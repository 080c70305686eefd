package programs

import (
	"slices"
	"strings"
)

// Runs returns the command lines that the invocation runs in turn. They may
// start with NAME=value words.
func (inv *Invocation) Runs() [][]string {
	rest := inv.rest
	switch {
	case inv.Program == "find":
		return findCommands(inv.Args)
	case inv.Program == "docker-compose":
		rest = append([]string{"docker", "compose"}, inv.Args...)
	case inv.Program == "kubectl" && inv.Sub() == "exec" && slices.Contains(inv.Args, "--"):
		rest = inv.Args[slices.Index(inv.Args, "--")+1:]
	case inv.RunsElsewhere() && inv.Value("--entrypoint") != "" && len(rest) > 0:
		rest = append(strings.Fields(inv.Value("--entrypoint")), rest[1:]...)
	case inv.Program == "command" && inv.Has("-v", "-V"):
		return nil
	case inv.Program == "coverage" && slices.Contains(inv.Args, "-m"):
		rest = inv.Args[slices.Index(inv.Args, "-m")+1:]
	case inv.scope().marked("%runs1") && len(rest) > 0:
		rest = rest[1:]
	case inv.scope().marked("%script"):
		if len(rest) == 0 || !inv.startsProgram(rest[0]) {
			return nil
		}
	case Among(inv.Program, "pnpm yarn bun") && len(rest) == 0:
		if len(inv.Operands) > inv.Depth && (inv.Depth == 0 || inv.Sub() == "run") {
			if at := slices.Index(inv.Args, inv.Operands[inv.Depth]); at >= 0 && Known(inv.Args[at]) {
				rest = inv.Args[at:]
			}
		}
	}
	if len(rest) == 0 {
		return nil
	}
	return [][]string{rest}
}

// startsProgram reports whether an interpreter's first operand is a program.
func (inv *Invocation) startsProgram(word string) bool {
	if inv.IsShell() {
		return !inv.Has("-c", "-n", "-s")
	}
	return inv.Program != "ssh" && !inv.Has("-c", "-e", "--eval") && word != "-"
}

// RunsElsewhere reports whether what it runs in turn is in a container or on another machine.
func (inv *Invocation) RunsElsewhere() bool {
	return inv.Program == "ssh" || Among(inv.Program, "docker podman") && inv.wraps() || inv.Program == "kubectl" && inv.Sub() == "exec"
}

// IsCompose reports whether the invocation is docker compose.
func (inv *Invocation) IsCompose() bool {
	return inv.Program == "docker" && inv.Operand(0) == "compose"
}

// IsShell reports whether the program is a POSIX shell.
func (inv *Invocation) IsShell() bool { return Among(inv.Program, "sh bash zsh dash ksh") }

// Script returns the shell script that the invocation is given as an argument.
func (inv *Invocation) Script() string {
	switch {
	case inv.IsShell() && inv.Has("-c") && len(inv.rest) > 0:
		return inv.rest[0]
	case inv.Program == "ssh" && len(inv.rest) > 1:
		// Options may follow the host too.
		return strings.Join(parse(append([]string{"ssh"}, inv.rest[1:]...)).rest, " ")
	case inv.Program == "eval":
		return strings.Join(inv.Args, " ")
	case inv.Program == "watch":
		return strings.Join(inv.rest, " ")
	case inv.Program == "npx":
		return inv.Value("--call")
	case inv.Program == "env":
		return inv.Value("--split-string")
	}
	return ""
}

func findCommands(args []string) [][]string {
	var commands [][]string
	for i := 0; i < len(args); i++ {
		if !Among(args[i], "-exec -execdir -ok -okdir") {
			continue
		}
		start := i + 1
		for i < len(args) && !Among(args[i], "; +") {
			i++
		}
		if start < i {
			commands = append(commands, args[start:i])
		}
	}
	return commands
}
