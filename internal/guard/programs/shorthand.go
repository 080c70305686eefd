package programs

import (
	"slices"
	"strings"
)

// spellOut rewrites the shorthands that a table of synonyms cannot express.
func (inv *Invocation) spellOut() {
	switch inv.Program {
	case "git":
		inv.spellOutGit()
	case "npm", "pnpm", "yarn":
		inv.spellOutScript()
	}
}

func (inv *Invocation) spellOutGit() {
	switch inv.Sub() {
	case "push":
		for i, operand := range inv.Operands {
			ref, forced := strings.CutPrefix(operand, "+")
			if forced {
				inv.Flags = append(inv.Flags, Flag{Name: "--force"})
			}
			if strings.HasPrefix(ref, ":") {
				inv.Flags = append(inv.Flags, Flag{Name: "--delete"})
			}
			if i > 1 || forced || strings.HasPrefix(ref, "HEAD:") {
				inv.Operands[i] = strings.TrimPrefix(ref[strings.LastIndexByte(ref, ':')+1:], "refs/heads/")
			}
		}
	case "branch":
		if i := slices.IndexFunc(inv.Flags, func(f Flag) bool { return f.Name == "-D" }); i >= 0 {
			inv.Flags = slices.Replace(inv.Flags, i, i+1, Flag{Name: "--delete"}, Flag{Name: "--force"})
		}
	}
}

// spellOutScript makes `npm test` and `yarn build` the same as their `run` forms.
func (inv *Invocation) spellOutScript() {
	if inv.Program == "yarn" && inv.Sub() == "workspace" && len(inv.Operands) > 2 {
		inner := Parse(append([]string{"yarn"}, inv.Args[slices.Index(inv.Args, inv.Operands[1])+1:]...))
		inner.Args = inv.Args
		*inv = inner
		return
	}
	implied := inv.Program != "npm" && inv.Depth == 0 && len(inv.Operands) > 0
	if implied {
		// With no script of that name, the package's program of that name runs.
		inv.rest = inv.Args[slices.Index(inv.Args, inv.Operands[0]):]
	}
	if implied || Among(inv.Sub(), "test start") {
		inv.Operands, inv.Depth, inv.doubtful = append([]string{"run"}, inv.Operands...), 1, nil
	}
	if inv.Program == "yarn" && len(inv.Operands) == 0 {
		inv.Operands, inv.Depth = []string{"install"}, 1
	}
}
