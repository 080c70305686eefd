package cli

import (
	"github.com/spf13/cobra"

	"rlhf/internal/install"
)

func newUninstallCmd(a *runner) *cobra.Command {
	var flags setupFlags
	cmd := &cobra.Command{
		Use:   "uninstall [DIR]",
		Short: "Remove what init added, and keep the lessons",
		Example: `  rlhf uninstall
  rlhf uninstall --user`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			a.useDir(args)
			return a.runUninstall(flags)
		},
	}
	flags.addTo(cmd)
	return cmd
}

func (a *runner) runUninstall(flags setupFlags) error {
	installers, err := a.installers(flags.hosts...)
	if err != nil {
		return err
	}
	changes, remaining := []install.Change{}, []install.Change{}
	for _, installer := range installers {
		done, err := installer.Uninstall(flags.scope())
		a.sayChanges(done)
		if err != nil {
			return err
		}
		changes, remaining = append(changes, done...), append(remaining, installer.Remaining()...)
	}
	if len(changes) == 0 {
		a.say("nothing to remove from the %s's settings", flags.scope())
	} else {
		a.say("your feedback and lessons are kept; `rlhf init` puts them back in use")
	}
	if len(remaining) > 0 {
		a.sayChanges(remaining)
		other := "rlhf uninstall --user"
		if flags.user {
			other = "rlhf uninstall"
		}
		a.say("those still call rlhf: run `%s` or, if init did not write them, edit the file", other)
	}
	return a.printIfJSON(map[string][]install.Change{"changes": changes, "remaining": remaining})
}
