package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/install"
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

The project is that of -C, the one that the agent names in a variable such as
CLAUDE_PROJECT_DIR, or the working directory.`,
		Example: "  rlhf -C ~/src/shop mcp",
		Args:    noArgs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir := cmp.Or(a.dir, hosts.StartedIn(), ".")
			p, err := project.Find(dir)
			if err != nil {
				return err
			}
			server := mcp.Server{Dir: dir, Version: thisBuild().Version, Log: a.Err, Idle: install.ServedWithoutPlugin(os.Getenv(host.PluginVariable), p)}
			return server.Serve(cmd.Context(), a.stdin("MCP messages"), a.Out)
		},
	}
}
