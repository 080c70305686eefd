package cli

import (
	"slices"

	"github.com/spf13/cobra"
)

// addSection adds commands under a title. The main help shows only the first
// ones, which a newcomer needs.
func addSection(root *cobra.Command, title string, first int, commands ...*cobra.Command) []*cobra.Command {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
	return commands[:first]
}

// shortenHelp leaves all but these commands to `rlhf help all`. The others are
// hidden only while the help is printed, so they still complete.
func shortenHelp(root *cobra.Command, shown []*cobra.Command) {
	usual, all := root.HelpFunc(), &cobra.Command{Use: "all", Hidden: true}
	root.AddCommand(all)
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		switch cmd {
		case all:
			usual(root, args)
		case root:
			for _, sub := range root.Commands() {
				sub.Hidden = !slices.Contains(shown, sub)
			}
			usual(root, args)
			root.Println(`Use "rlhf help all" for the other commands: teams, import and export, upkeep.`)
		default:
			usual(cmd, args)
		}
	})
}
