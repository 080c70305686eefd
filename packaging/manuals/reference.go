package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/cli"
)

const introduction = `# Commands

<!-- Generated: go run ./packaging/manuals --reference docs/reference/commands.md -->

- Data goes to stdout and messages to stderr. '--json' prints data as [JSON](json.md).
- '-C DIR' picks the project. Put '--' before text that starts with a dash.
- An id can be shortened to any unique prefix. Several ids are all checked before any
  lesson is changed, and with '--json' each gives one line.
- Input may have a byte order mark (UTF-8 or UTF-16), CRLF and blank lines.
- 'rlhf completion bash|zsh|fish|powershell' prints a script that completes commands, ids and flags.
- When an agent runs a command that needs your approval, you are asked first. An agent
  that cannot ask is refused, and is told the command for you to run.
- The [old spellings](../guides/legacy.md) still work.

| Command | Does | An agent needs approval |
|---|---|---|
`

// reference returns the page that describes every command.
func reference(root *cobra.Command) string {
	var table, sections strings.Builder
	var describe func(*cobra.Command)
	describe = func(cmd *cobra.Command) {
		path := cmd.CommandPath()
		fmt.Fprintf(&table, "| [`%s`](#%s) | %s | %s |\n", path, strings.ReplaceAll(path, " ", "-"), cmd.Short, cli.Approval(cmd))
		fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n```\n%s\n", path, asMarkdown(cmp.Or(cmd.Long, cmd.Short+".")), cmd.UseLine())
		for _, part := range [][2]string{{"Aliases:\n  ", strings.Join(cmd.Aliases, ", ")}, {"Flags:\n", cmd.LocalFlags().FlagUsages()}, {"Examples:\n", cmd.Example}} {
			if part[1] != "" {
				fmt.Fprintf(&sections, "\n%s%s\n", part[0], strings.TrimRight(part[1], "\n"))
			}
		}
		sections.WriteString("```\n")
		for _, sub := range cmd.Commands() {
			if sub.IsAvailableCommand() {
				describe(sub)
			}
		}
	}
	describe(root)
	return strings.ReplaceAll(introduction, "'", "`") + table.String() + sections.String()
}
