package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/embed/model"
	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/install"
	"rlhf/internal/words"
)

// setupFlags say which settings init and uninstall work on.
type setupFlags struct {
	hosts []string
	user  bool
}

func (f *setupFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&f.hosts, "host", nil, "only the agent called `NAME` ("+strings.Join(hosts.Names(), ", ")+"); may be repeated")
	cmd.Flags().BoolVar(&f.user, "user", false, "in your own settings, which hold in every project")
	_ = cmd.RegisterFlagCompletionFunc("host", cobra.FixedCompletions(hosts.Names(), cobra.ShellCompDirectiveNoFileComp))
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
}

func (f *setupFlags) scope() install.Scope {
	if f.user {
		return install.UserScope
	}
	return install.ProjectScope
}

// useDir lets a DIR argument pick the project, relative to -C.
func (a *runner) useDir(args []string) {
	if len(args) > 0 {
		a.dir = a.inDir(args[0])
	}
}

// installers returns one for each named host or, without names, for all.
func (a *runner) installers(names ...string) ([]install.Installer, error) {
	for _, name := range names {
		if _, err := hosts.Named(name); err != nil {
			return nil, err
		}
	}
	chosen := slices.DeleteFunc(hosts.All(), func(h host.Host) bool { return len(names) > 0 && !slices.Contains(names, h.Name()) })
	p, err := a.project()
	if err != nil {
		return nil, err
	}
	installers := make([]install.Installer, len(chosen))
	for i, h := range chosen {
		if installers[i], err = install.New(h, p); err != nil {
			return nil, err
		}
	}
	return installers, nil
}

func (a *runner) sayChanges(changes []install.Change) {
	for _, change := range changes {
		a.say("%s %s: %s", change.Verb, change.What, words.OneLine(shortPath(change.Path)))
	}
}

// shortPath makes a path below the working directory relative.
func shortPath(path string) string {
	wd, _ := os.Getwd()
	if relative, err := filepath.Rel(wd, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

// initFlags hold nil for a choice that was not made on the command line.
type initFlags struct {
	setupFlags
	noModel                            bool
	allowTools, statusLine, background *bool
}

// givenSwitch returns the value of a switch, or nil if it was left out.
func givenSwitch(cmd *cobra.Command, name string) *bool {
	if on, err := cmd.Flags().GetBool(name); err == nil && cmd.Flags().Changed(name) {
		return &on
	}
	return nil
}

type initReport struct {
	Changes []install.Change `json:"changes"`
	// Checks are those that still need attention.
	Checks   []install.Check `json:"checks"`
	Store    string          `json:"store,omitempty"`
	Feedback int             `json:"feedback"`
	Lessons  int             `json:"lessons"`
}

func newInitCmd(a *runner) *cobra.Command {
	var flags initFlags
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Register the hooks with your coding agents",
		Long: `Register the hooks, the MCP server and a short skill with each coding agent that
is found, download the search model (91 MB, once), and import what the legacy
skills left in .claude/memory.

The hooks go in the project's personal settings, which stay out of git, or with
--user in your own. Everything else in those files stays as it is. Run it again
after moving the binary.

On a terminal it asks whether the agent may call rlhf's tools without a prompt,
whether to show a status line, whether to reflect in the background, whether to
learn from past sessions, and whether to enforce the rules in CLAUDE.md and the
like. Elsewhere it asks nothing, and the flags decide the first three.`,
		Example: `  rlhf init
  rlhf init ~/src/shop
  rlhf init --user --host codex
  rlhf init --allow-tools --background-reflect=false`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.useDir(args)
			flags.allowTools, flags.background = givenSwitch(cmd, "allow-tools"), givenSwitch(cmd, "background-reflect")
			flags.statusLine = givenSwitch(cmd, "status-line")
			return a.runInit(cmd.Context(), flags)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&flags.noModel, "no-model", false, "do not download the search model; without one, search is by keyword")
	cmd.Flags().Bool("allow-tools", false, "let the agent call rlhf's tools without a permission prompt; =false takes that back")
	cmd.Flags().Bool("status-line", false, "show rlhf's figures in the agent's status bar, unless you have your own; =false removes them")
	cmd.Flags().Bool("background-reflect", false, "send your messages to a model after a turn ends, in every project; =false ends that")
	return cmd
}

func (a *runner) runInit(ctx context.Context, flags initFlags) error {
	installers, err := a.installers(flags.hosts...)
	if err != nil {
		return err
	}
	if len(flags.hosts) == 0 {
		if installers = install.Found(installers); !installers[0].InUse() {
			a.say("found no coding agent, so %s is set up; --host NAME chooses another", titles(installers))
		}
	}
	report := initReport{Changes: []install.Change{}, Checks: []install.Check{}}
	ending := initEnding{scope: flags.scope()}
	installers, fault := a.register(installers, &report, &ending)
	if len(installers) == 0 {
		return fault
	}
	report.Changes = append(report.Changes, a.chooseToolPermission(installers, flags)...)
	report.Changes = append(report.Changes, a.chooseStatusLine(installers, flags)...)
	stored, err := a.chooseBackground(installers, flags.background)
	if err != nil {
		return err
	}
	report.Changes = append(report.Changes, stored...)
	if !flags.noModel {
		report.Checks = append(report.Checks, a.initModel(ctx))
	}
	if err := a.use(ctx, func(mem *app.App) error { return a.initStore(mem, flags.scope(), &report) }); err != nil {
		return err
	}
	report.Checks = slices.DeleteFunc(report.Checks, func(c install.Check) bool { return c.Status == install.OK })
	defer a.sayEnding(ending, report.Checks)
	if err := a.offerBackfill(ctx); err != nil {
		return err
	}
	a.offerReflection(ctx)
	if report.Store != "" {
		a.offerRules(ctx)
	}
	if fault != nil {
		return fault
	}
	return a.printIfJSON(report)
}

// register goes on past an agent whose files are at fault. It returns the others, and the first fault.
func (a *runner) register(installers []install.Installer, report *initReport, ending *initEnding) (done []install.Installer, fault error) {
	for _, installer := range installers {
		changes, err := installer.Init(ending.scope)
		a.sayChanges(changes)
		if err != nil {
			fault = cmp.Or(fault, err)
			continue
		}
		if caveat := installer.Host.Setup().Caveat; caveat != "" {
			a.say("note: %s", caveat)
		}
		checks := installer.Check()
		ending.add(installer, checks)
		report.Changes, report.Checks = append(report.Changes, changes...), append(report.Checks, checks...)
		done = append(done, installer)
	}
	return done, fault
}

// initModel pulls a model unless one is usable. Everything works without it,
// so a failure is a warning.
func (a *runner) initModel(ctx context.Context) install.Check {
	check := install.CheckModel()
	if check.Status == install.OK || model.Overridden() {
		return check
	}
	from := model.ChosenSource()
	if _, err := a.pullModel(ctx, from); err != nil {
		if a.canAsk() {
			a.say("that failed; going on without the model") // questions may come before the warning
		}
		return install.Check{
			Name: install.ModelCheck, Status: install.Warning, Detail: "the search model was not fetched, and all else works without it: " + err.Error(),
			Fix: "run `rlhf model pull " + from + "`; until then search is by keyword",
		}
	}
	return install.CheckModel()
}

// initStore makes no store for --user, which may be run in any folder.
func (a *runner) initStore(mem *app.App, scope install.Scope, report *initReport) error {
	if !mem.Own.Exists() && scope == install.UserScope {
		return nil
	}
	report.Store = mem.Own.Dir()
	if !mem.Own.Exists() {
		return mem.Own.Create()
	}
	stats, err := mem.Reporter.Stats()
	if err != nil {
		return err
	}
	report.Feedback, report.Lessons = stats.Feedback.Total, stats.Lessons.Total
	if report.Feedback+report.Lessons > 0 {
		a.say("found %s in %s", install.Contents(stats), shortPath(report.Store))
	}
	if n := stats.Log.MachineNotices; n > 0 {
		a.say("machine notices, kept but not taken as feedback: %d", n)
	}
	if n := stats.Log.InvalidLines; n > 0 {
		a.say("damaged lines, kept and listed by `rlhf doctor`: %d (records salvaged: %d)", n, stats.Log.Salvaged)
	}
	return nil
}
