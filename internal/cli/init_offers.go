package cli

import (
	"slices"
	"strings"

	"rlhf/internal/install"
)

func titles(installers []install.Installer) string {
	var names []string
	for _, in := range installers {
		names = append(names, in.Host.Setup().Title)
	}
	return strings.Join(names, " and ")
}

// settleTools follows the flag or, without one, offers to allow the tools in
// the agents that would prompt for them.
func (a *app) settleTools(installers []install.Installer, flags initFlags) (changes []install.Change) {
	allow := flags.allowTools == nil || *flags.allowTools
	if flags.allowTools == nil {
		installers = slices.DeleteFunc(slices.Clone(installers), func(in install.Installer) bool { return !in.AsksForTools(flags.scope()) })
		if len(installers) == 0 || !a.offerTools(titles(installers)) {
			return nil
		}
	}
	for _, in := range installers {
		changes = append(changes, in.AllowTools(flags.scope(), allow)...)
	}
	a.sayChanges(changes)
	return changes
}

func (a *app) offerTools(agents string) bool {
	if !a.canAsk() {
		a.say("%s will ask before each lesson is saved; add --allow-tools to end that", agents)
		return false
	}
	a.say("\nYour agent saves lessons through rlhf's own tools, which only read and write rlhf's memory.\nYou see each change, with its undo.")
	yes, _ := a.ask("Let "+agents+" call them without a permission prompt?", true)
	return yes
}
