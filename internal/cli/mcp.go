package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"rlhf/internal/host/claude"
	"rlhf/internal/mcp"
	"rlhf/internal/project"
)

func newMCPCmd(a *runner) *cobra.Command {
	return &cobra.Command{
		Use:         "mcp",
		Annotations: agentWrites(),
		Short:       "Serve the memory to an agent as MCP tools",
		Long: `Serve the Model Context Protocol on stdin and stdout, with the tools recall,
learn, record_feedback, propose_guard, show_lesson, why and mark_unhelpful.
An agent starts this;
init registers it.

The project is that of -C, CLAUDE_PROJECT_DIR or the working directory.`,
		Example: "  rlhf -C ~/src/shop mcp",
		Args:    noArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir := cmp.Or(a.dir, os.Getenv(claude.ProjectVariable), ".")
			if _, err := project.Find(dir); err != nil {
				return err
			}
			server := mcp.Server{Dir: dir, Version: thisBuild().Version, Log: a.Err}
			return server.Serve(cmd.Context(), a.stdin("MCP messages"), a.Out)
		},
	}
}
