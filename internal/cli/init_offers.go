package cli

import (
	"context"
	"slices"

	"rlhf/internal/config"
	"rlhf/internal/install"
	"rlhf/internal/learn/backfill"
	"rlhf/internal/llm"
	"rlhf/internal/project"
	"rlhf/internal/report"
	"rlhf/internal/words"
)

func titles(installers []install.Installer) string {
	return words.Listed(mapped(installers, func(in install.Installer) string { return in.Host.Setup().Title }))
}

// chooseToolPermission follows the flag or, without one, offers to allow the tools in
// the agents that would prompt for them.
func (a *runner) chooseToolPermission(installers []install.Installer, flags initFlags) (changes []install.Change) {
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

func (a *runner) offerTools(agents string) bool {
	if !a.canAsk() {
		a.say("%s will ask before each lesson is saved; add --allow-tools to end that", agents)
		return false
	}
	a.say("\nYour agent saves lessons through rlhf's own tools, which only read and write rlhf's memory.\nYou see each change, with its undo.")
	yes, _ := a.ask("Let "+agents+" call them without a permission prompt?", true)
	return yes
}

// chooseStatusLine follows the flag or, without one, asks a person whose agents show none.
func (a *runner) chooseStatusLine(installers []install.Installer, flags initFlags) (changes []install.Change) {
	if flags.statusLine == nil {
		installers = slices.DeleteFunc(slices.Clone(installers), func(in install.Installer) bool { return !in.LacksStatusLine(flags.scope()) })
		if len(installers) == 0 || !a.canAsk() {
			return nil
		}
		a.say("\nA status line shows what rlhf is doing: “%s”.", statusLine(report.Glance{Lessons: 12, Recalled: 3, Stopped: 1}))
		if yes, _ := a.ask("Show it in "+titles(installers)+"?", true); !yes {
			return nil
		}
	}
	show := flags.statusLine == nil || *flags.statusLine
	for _, in := range installers {
		changes = append(changes, in.ShowStatusLine(flags.scope(), show)...)
	}
	if show && len(changes) == 0 {
		a.say("rlhf has no status line for %s", titles(installers))
	}
	a.sayChanges(changes)
	return changes
}

// userSettings are those of the user's file and variables. Doctor names any faulty one.
func userSettings() (config.Config, error) {
	dir, err := project.UserDir()
	if err != nil {
		return config.Config{}, err
	}
	settings, _ := config.Load("", config.UserFile(dir))
	return settings, nil
}

// chooseBackground follows the flag or, without one, asks a person who has
// never answered. Nothing else turns background reflection on.
func (a *runner) chooseBackground(installers []install.Installer, choice *bool) ([]install.Change, error) {
	settings, err := userSettings()
	if err != nil {
		return nil, err
	}
	recipients, faults := install.Recipients(installers, settings.Reflect)
	switch {
	case choice == nil && (!a.canAsk() || len(recipients) == 0 || !install.BackgroundIsOpen()):
		return nil, nil
	case choice == nil:
		a.say("")
		a.explainBackground(recipients, settings.Reflect)
		yes, answered := a.ask("Reflect in the background?", false)
		if choice = &yes; !answered {
			return nil, nil
		}
	case *choice:
		a.explainBackground(recipients, settings.Reflect)
		for _, fault := range faults {
			a.say("  no model yet: %s", fault)
		}
	}
	change, err := install.SetBackground(*choice)
	if err != nil {
		return nil, err
	}
	changes := []install.Change{change}
	a.sayChanges(changes)
	return changes, nil
}

func (a *runner) explainBackground(recipients []llm.Recipient, settings config.Reflect) {
	a.say(`Background reflection has a model look for the rules that your agent missed, after a turn
ends, in every project that rlhf is set up in. It sends your messages, past ones too, bits
of the replies and related lessons, with secrets masked: up to %d tokens a day.`, settings.MaxTokens)
	if settings.Model == "" && settings.Command == "" {
		a.say("Words go only to the agent that you typed them to:")
	} else {
		a.say("They go to:")
	}
	for _, to := range recipients {
		a.say("  %s. %s", to.Name, to.Billing)
	}
}

// offerReflection follows the backfill. The set-up is done by then, so a model
// that fails does not fail init.
func (a *runner) offerReflection(ctx context.Context) {
	p, err := a.project()
	if err != nil || backfill.Waiting(p) == 0 {
		return
	}
	if !a.canAsk() {
		a.say("run `rlhf reflect`%s to have your own model find the rules in those sessions; it asks before it sends", a.where())
		return
	}
	a.say("\nYour own model can find the rules that you stated in passing, and what you have had to repeat.")
	if err := a.runReflect(ctx, reflectFlags{offered: true}); err != nil {
		a.say("rlhf: %v\nthe set-up is complete; run `rlhf reflect`%s to try again", err, a.where())
	}
}

// where follows a suggested command that must be run in another folder.
func (a *runner) where() string {
	if a.dir == "" {
		return ""
	}
	return " in " + words.OneLine(a.dir)
}
