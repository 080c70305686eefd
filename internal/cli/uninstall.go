package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/config"
	"rlhf/internal/disk"
	"rlhf/internal/install"
	"rlhf/internal/project"
)

type uninstallFlags struct {
	setupFlags
	all, data bool
}

type uninstallReport struct {
	Changes []install.Change `json:"changes"`
	// Remaining are the hooks that still call rlhf, and Left is all else that stays.
	Remaining []install.Change `json:"remaining"`
	Left      []install.Change `json:"left"`
	// advice is what to do about each file of Remaining.
	advice map[string]string
}

func newUninstallCmd(a *runner) *cobra.Command {
	var flags uninstallFlags
	cmd := &cobra.Command{
		Use:   "uninstall [DIR]",
		Short: "Remove what init added, and keep the lessons",
		Long: `Remove what init added, and name what is left.

--data also erases the project's memory and every copy of it, for good. With
--all it erases that of every project, and your own lessons, settings and
models. On a terminal it asks first.`,
		Example: `  rlhf uninstall
  rlhf uninstall --user
  rlhf uninstall --data
  rlhf uninstall --all --data`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			a.useDir(args)
			return a.runUninstall(flags)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.all, "all", false, "from every project that rlhf knows, and from your own settings")
	cmd.Flags().BoolVar(&flags.data, "data", false, "also erase the memory; cannot be undone")
	return cmd
}

func (a *runner) runUninstall(flags uninstallFlags) error {
	if flags.data && (len(flags.hosts) > 0 || flags.user && !flags.all) {
		return errors.New("--data erases memory that all agents share, so it takes neither --host nor --user\n" +
			"run `rlhf uninstall --data` for this project, or `rlhf uninstall --all --data` for everything")
	}
	installers, err := a.installers(flags.hosts...)
	if err != nil {
		return err
	}
	projects, whose := []project.Project{installers[0].Project}, installers[0].Project.Root
	if flags.all {
		projects, whose = withAllOthers(projects[0]), "every project, and your own"
	}
	if flags.data && a.canAsk() {
		if yes, _ := a.ask("Erase for good the memory of "+whose+"?", false); !yes {
			return errors.New("nothing was removed")
		}
	}
	report := uninstallReport{[]install.Change{}, []install.Change{}, []install.Change{}, map[string]string{}}
	err = a.removeSetups(installers, projects, flags, &report)
	if len(report.Changes) == 0 && err == nil {
		a.say("nothing to remove from the %s's settings", flags.scope())
	}
	// The data names the projects, so it stays until all of them are done.
	if err != nil {
		return err
	}
	if flags.data {
		err = a.eraseData(projects, flags.all, &report)
	}
	a.sayLeft(projects, installers[0], flags, &report)
	a.sayPlugins(installers, &report)
	return errors.Join(err, a.printIfJSON(report))
}

// withAllOthers adds every known project, with each worktree that init set up.
func withAllOthers(here project.Project) []project.Project {
	all := []project.Project{here}
	for _, root := range project.Everywhere() {
		for _, dir := range install.Checkouts(project.Project{Root: root}) {
			if p, err := project.Find(dir); err == nil && p.Root == root && !slices.Contains(all, p) {
				all = append(all, p)
			}
		}
	}
	return all
}

// removeSetups goes on after a failure, so that one bad file does not keep rlhf everywhere.
func (a *runner) removeSetups(installers []install.Installer, projects []project.Project, flags uninstallFlags, report *uninstallReport) (err error) {
	scopes := []install.Scope{flags.scope()}
	if flags.all {
		scopes = []install.Scope{install.ProjectScope, install.UserScope}
	}
	for _, p := range projects {
		for _, installer := range installers {
			installer.Project = p
			for _, scope := range scopes {
				done, failure := installer.Uninstall(scope)
				a.sayChanges(done)
				report.Changes, err = append(report.Changes, done...), errors.Join(err, failure)
			}
			for _, hooks := range installer.Remaining() {
				report.Remaining, report.advice[hooks.Path] = appendNew(report.Remaining, hooks), installer.HowToRemove(hooks.Path)
			}
		}
	}
	return err
}

func appendNew(changes []install.Change, more ...install.Change) []install.Change {
	for _, change := range more {
		if !slices.Contains(changes, change) {
			changes = append(changes, change)
		}
	}
	return changes
}

func (a *runner) eraseData(projects []project.Project, all bool, report *uninstallReport) (err error) {
	var places []string
	for _, p := range projects {
		failure := p.Claim()
		if places = append(places, app.DataOf(p)...); failure == nil {
			failure = app.EraseProject(p)
		}
		err = errors.Join(err, failure)
	}
	if dir, _ := project.UserDir(); all && err == nil && disk.Exists(dir) {
		places, err = append(places, dir), app.EraseUser()
	}
	for _, place := range places {
		if !disk.Exists(place) {
			erased := install.Change{Verb: "erased", What: "memory", Path: place}
			a.sayChanges([]install.Change{erased})
			report.Changes = append(report.Changes, erased)
		}
	}
	return err
}

func (a *runner) sayLeft(projects []project.Project, in install.Installer, flags uninstallFlags, report *uninstallReport) {
	note := func(what string, paths ...string) {
		for _, path := range slices.DeleteFunc(paths, func(path string) bool { return !disk.Exists(path) }) {
			report.Left = appendNew(report.Left, install.Change{Verb: "left", What: what, Path: path})
		}
	}
	memory, yours := "the project's memory", "your own lessons, settings and models"
	if flags.data {
		memory = "files that git tracks or that are not rlhf's"
	}
	if flags.data && flags.all {
		yours = "files that are not rlhf's"
	}
	for _, p := range projects {
		note(memory, app.DataOf(p)...)
		note("the project's settings", config.ProjectFile(p.Root))
	}
	note(yours, in.DataDir)
	note("the program", in.Binary)
	a.sayChanges(report.Left)
	if !flags.data {
		a.say("your feedback and lessons are kept; `rlhf init` puts them back in use, and `rlhf uninstall --data` erases this project's")
	}
	for _, hooks := range report.Remaining {
		a.sayChanges([]install.Change{hooks})
		a.say("that file still calls rlhf: %s", report.advice[hooks.Path])
	}
}

// sayPlugins leaves removing a plugin to the agent that installed it.
func (a *runner) sayPlugins(installers []install.Installer, report *uninstallReport) {
	for _, in := range installers {
		if plugin, installed := in.Plugin(); installed {
			a.say("%s is still installed; `%s` removes it", plugin.Name, plugin.Remove)
			report.Left = append(report.Left, install.Change{Verb: "left", What: plugin.Name + " (remove it: " + plugin.Remove + ")", Path: plugin.Root})
		}
	}
}
