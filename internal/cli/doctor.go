package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/install"
	"rlhf/internal/words"
)

type doctorReport struct {
	OK     bool            `json:"ok"`
	Checks []install.Check `json:"checks"`
	// Fixed and NotFixed are what --fix did, and what it tried in vain.
	Fixed    []install.Change `json:"fixed,omitempty"`
	NotFixed []string         `json:"not_fixed,omitempty"`
	// SecretsRemoved is what --remove-secrets did.
	SecretsRemoved []app.Leak `json:"secrets_removed,omitempty"`
}

func newDoctorCmd(a *runner) *cobra.Command {
	var fix, removeSecrets bool
	cmd := &cobra.Command{
		Use:         "doctor [DIR]",
		Annotations: agentReads("--fix", "--remove-secrets"),
		Short:       "Check the hooks, the settings, the store and the model",
		Long: `Check the hooks, the settings, the store, the search model and the last day's
hook failures, and name the fix for each finding. The exit status is 1 if there
is a problem; a warning does not change it. It also shows the model that
reflection uses, its last run and the last day's tokens, and suggests the
multilingual search model if you write in another language than English.

--fix first repairs what it can. It downloads nothing, and changes no line of a
store's logs.

It also names each file and line that holds what looks like a secret: in the
stores, the user folder, the team files and rlhf's block in rules files.
--remove-secrets first replaces those by [redacted], which cannot be undone.
All else stays, ids included.`,
		Example: `  rlhf doctor
  rlhf doctor --fix
  rlhf doctor --remove-secrets
  rlhf doctor --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.useDir(args)
			examine := a.diagnose
			if fix {
				examine = a.repair
			}
			var cleaned []app.Leak
			if removeSecrets {
				var err error
				if cleaned, err = a.removeSecrets(cmd.Context()); err != nil {
					return err
				}
			}
			report, err := examine(cmd.Context())
			if err != nil {
				return err
			}
			report.SecretsRemoved = cleaned
			err = a.print(report, func(w io.Writer) { printChecks(w, report.Checks) })
			if err == nil && !report.OK {
				return errReported
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&fix, "fix", false, "repair the hooks, the skill, the model, the index, the views and the store's folder")
	cmd.Flags().BoolVar(&removeSecrets, "remove-secrets", false, "replace the secrets in what is stored by [redacted]")
	return cmd
}

func (a *runner) removeSecrets(ctx context.Context) ([]app.Leak, error) {
	mem, err := app.Open(a.options())
	if err != nil {
		return nil, err
	}
	defer mem.Close()
	cleaned, err := mem.RemoveSecrets(ctx)
	for _, leak := range cleaned {
		a.say("removed secrets from %s", words.OneLine(leak.String()))
	}
	if len(cleaned) > 0 {
		a.say("replace those secrets: git history, backups, transcripts and a sync database may still hold them")
	}
	return cleaned, err
}

// repair diagnoses afterwards, so that the report holds what is left to do.
func (a *runner) repair(ctx context.Context) (doctorReport, error) {
	installers, err := a.installers()
	if err != nil {
		return doctorReport{}, err
	}
	fixed, failures := install.Fix(ctx, installers, a.options())
	a.sayChanges(fixed)
	var notFixed []string
	for _, failure := range failures {
		notFixed = append(notFixed, words.OneLine(failure.Error()))
		a.say("could not repair: %s", words.OneLine(failure.Error()))
	}
	report, err := a.diagnose(ctx)
	if err == nil && len(failures) == 0 {
		var cleared []install.Change
		if cleared, err = install.ClearFailures(installers[0].Project, report.Checks); len(cleared) > 0 {
			a.sayChanges(cleared)
			fixed = append(fixed, cleared...)
			report, err = a.diagnose(ctx)
		}
	}
	report.OK, report.Fixed, report.NotFixed = report.OK && len(failures) == 0, fixed, notFixed
	return report, err
}

// diagnose does without withMemory, which stops at the faults to be reported.
func (a *runner) diagnose(ctx context.Context) (doctorReport, error) {
	installers, err := a.installers()
	if err != nil {
		return doctorReport{}, err
	}
	checks := install.CheckHosts(installers)
	mem, err := app.Open(a.options())
	if err != nil {
		return doctorReport{}, err
	}
	defer mem.Close()
	checks = append(checks, install.CheckMemory(ctx, mem)...)
	checks = append(checks, install.CheckSecrets(mem)...)
	checks = append(checks, install.CheckModel())
	checks = append(checks, install.CheckLanguage(mem)...)
	checks = append(checks, install.CheckReflection(install.Found(installers), mem.Config.Reflect, mem.Now())...)
	return doctorReport{OK: !install.HasProblem(checks), Checks: checks}, nil
}

// printChecks cleans each line, as it may quote a cloned repository's files.
func printChecks(w io.Writer, checks []install.Check) {
	for _, check := range checks {
		fmt.Fprintf(w, "%-8s %s: %s\n", check.Status, check.Name, words.OneLine(check.Detail))
		if check.Fix != "" {
			fmt.Fprintf(w, "%-8s fix: %s\n", "", words.OneLine(check.Fix))
		}
	}
}
