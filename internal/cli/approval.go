package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/guard"
	"rlhf/internal/guard/shell"
)

// A command's annotations say what an agent may do with it unasked. One that
// has none needs the user's approval.
const (
	keyMay      = "agent may"
	keyUnless   = "unless given"
	keyOnlyWith = "only with one of"
	// anArgument stands among flags for any word that is not one.
	anArgument = "an argument"
)

// agentReads declares a command that only reads, unless it gets one of these flags.
func agentReads(unless ...string) map[string]string {
	return map[string]string{keyMay: "read", keyUnless: strings.Join(unless, ", ")}
}

// agentWrites declares one that stores an agent's words as the agent's, or does upkeep.
func agentWrites(unless ...string) map[string]string {
	return map[string]string{keyMay: "write", keyUnless: strings.Join(unless, ", ")}
}

// onlyWith limits a declaration to the runs that have one of these flags on.
func onlyWith(declared map[string]string, flags ...string) map[string]string {
	declared[keyOnlyWith] = strings.Join(flags, ", ")
	return declared
}

// EffectOf reads a command line as Main would, and runs nothing.
func EffectOf(args []string) guard.Effect {
	vague := strings.Contains(strings.Join(args, ""), shell.Unknown)
	cmd, rest, err := rootFor(&runner{}, args).Find(args)
	if err == nil {
		cmd.InitDefaultHelpFlag()
		err = cmd.ParseFlags(rest)
	}
	unless, with := cmd.Annotations[keyUnless], cmd.Annotations[keyOnlyWith]
	given := func(name string) bool {
		return name == anArgument && cmd.Flags().NArg() > 0 || cmd.Flags().Changed(strings.TrimPrefix(name, "--"))
	}
	on := func(name string) bool { return given(name) && cmd.Flag(name[len("--"):]).Value.String() != "false" }
	// What only a run would reveal may be a flag, or a subcommand.
	mayBeAnything := err != nil && vague || slices.ContainsFunc(cmd.Flags().Args(), func(arg string) bool { return strings.HasPrefix(arg, shell.Unknown) })
	switch {
	case on("--help"):
		return guard.Reads
	case cmd.Annotations[keyMay] == "",
		mayBeAnything && (unless != "" || cmd.HasSubCommands()),
		slices.ContainsFunc(strings.Split(unless, ", "), given),
		with != "" && !slices.ContainsFunc(strings.Split(with, ", "), on):
		return guard.NeedsApproval
	case cmd.Annotations[keyMay] == "write":
		return guard.Writes
	}
	return guard.Reads
}

// Approval says when an agent needs the user's approval to run a command.
func Approval(cmd *cobra.Command) string {
	var when []string
	if unless := cmd.Annotations[keyUnless]; unless != "" {
		when = append(when, "with "+strings.ReplaceAll(unless, ", ", " or "))
	}
	if with := cmd.Annotations[keyOnlyWith]; with != "" {
		when = append(when, "without "+strings.ReplaceAll(with, ", ", " or "))
	}
	switch {
	case cmd.Annotations[keyMay] == "":
		return "always"
	case len(when) == 0:
		return "never"
	}
	return strings.Join(when, ", and ")
}
