package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/hook"
	"rlhf/internal/host/hosts"
)

func newHookCmd(a *runner) *cobra.Command {
	var command hook.Command
	cmd := &cobra.Command{
		Use:   "hook HOST",
		Short: "Answer one hook call from a coding agent",
		Long: `Answer one hook call: the agent's payload on stdin, its reply on stdout.

` + "`rlhf init`" + ` registers this command. It always exits 0, and leaves what went wrong
for ` + "`rlhf doctor`" + `. RLHF_DISABLE=1 silences it.`,
		Example:            `  echo '{"hook_event_name":"SessionStart","session_id":"s1","cwd":"."}' | rlhf hook claude`,
		ValidArgs:          hosts.Names(),
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			command.Host = args[0]
			hook.Run(command, a.In, a.Out, EffectOf)
			return nil
		},
	}
	cmd.Flags().BoolVar(&command.Plugin, "plugin", false, "the call is a plugin's, so that an event which also fires init's hook is handled once")
	return cmd
}
