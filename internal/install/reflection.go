package install

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"rlhf/internal/config"
	"rlhf/internal/learn/background"
	"rlhf/internal/llm"
	"rlhf/internal/words"
)

const reflectionCheck = "reflect"

// Recipients returns who would get the words typed to these hosts, and why any of them cannot.
func Recipients(installers []Installer, settings config.Reflect) (found []llm.Recipient, faults []string) {
	for _, in := range installers {
		if model, err := llm.Choose(settings, in.Host.Name()); err != nil {
			faults = append(faults, err.Error())
		} else {
			found = append(found, model.Recipient())
		}
	}
	return slices.Compact(found), slices.Compact(faults)
}

// CheckReflection tells the model, the last run and the usage. Nothing here is
// a problem, since the hooks work without reflection.
func CheckReflection(installers []Installer, settings config.Reflect, now time.Time) (checks []Check) {
	note := func(format string, args ...any) {
		checks = append(checks, passed(reflectionCheck, fmt.Sprintf(format, args...)))
	}
	if settings.Background {
		note("runs in the background; `rlhf init --background-reflect=false` ends that")
	} else {
		note("runs only when you ask; `rlhf init --background-reflect` also runs it in the background")
	}
	recipients, faults := Recipients(installers, settings)
	for _, to := range recipients {
		note("the model is %s. %s", to.Name, to.Billing)
	}
	for _, fault := range faults {
		note("no model: %s", fault)
		if settings.Background {
			checks[len(checks)-1].Status = Warning
		}
	}
	ledger, err := background.Read()
	if err != nil {
		return append(checks, Check{reflectionCheck, Warning, "no worker runs, as the usage cannot be read: " + err.Error(), "delete that file"})
	}
	if len(ledger) == 0 {
		note("no run yet")
		return checks
	}
	used := ledger.Usage(now)
	note("tokens in the last 24 hours: %d of %d in the background, and %d on request", used.Background, settings.MaxTokens, used.Manual)
	return append(checks, checkRun(ledger[len(ledger)-1]))
}

func checkRun(run background.Run) Check {
	how := "on request"
	if run.Background {
		how = "in the background"
	}
	start := fmt.Sprintf("the last run, %s at %s in %s, ", how, run.At.Local().Format(time.DateTime), run.Project)
	const retry = "run `rlhf reflect` there to try again now; its turns are still waiting"
	switch {
	case run.Unfinished && background.Working():
		return passed(reflectionCheck, start+"is under way")
	case run.Unfinished:
		return Check{reflectionCheck, Warning, start + "was ended before it finished", retry}
	case run.Error != "":
		return Check{reflectionCheck, Warning, start + "failed: " + run.Error, retry}
	}
	detail := fmt.Sprintf("sent %s to %s, used %s and made %s",
		words.Counted(run.Messages, "message"), strings.Join(run.Models, " and "), words.Counted(run.Tokens, "token"), words.Counted(run.Changes, "change"))
	return passed(reflectionCheck, start+detail)
}
