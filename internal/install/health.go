package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"rlhf/internal/app"
	"rlhf/internal/hook"
	"rlhf/internal/report"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

const (
	// recently is how long a hook failure counts as a problem.
	recently = 24 * time.Hour
	// maxListed bounds the damaged lines and the failures that are spelled out.
	maxListed = 5

	failuresCheck = "hook runs"
)

// CheckMemory examines rlhf's own settings, the store and recent hook failures.
func CheckMemory(ctx context.Context, mem *app.App) []Check {
	return slices.Concat(checkConfig(mem), checkStore(ctx, mem), checkSpare(mem), checkLegacyFiles(mem), checkPlaces(ctx, mem), checkTeam(mem), checkGuards(mem), checkFailures(mem))
}

func checkLegacyFiles(mem *app.App) (checks []Check) {
	if !mem.Own.Readable() {
		return nil
	}
	for _, fault := range mem.Legacy.Faults() {
		checks = append(checks, Check{"legacy files", Warning, fault, "mend or remove it"})
	}
	return checks
}

func checkConfig(mem *app.App) []Check {
	var checks []Check
	for _, ignored := range mem.Config.Ignored {
		checks = append(checks, Check{Name: "settings", Status: Warning, Detail: ignored})
	}
	if mem.ConfigErr == nil {
		return append(checks, passed("settings", "valid"))
	}
	for fault := range strings.SplitSeq(mem.ConfigErr.Error(), "\n") {
		checks = append(checks, Check{"settings", Problem, fault, "correct or remove that setting"})
	}
	return checks
}

func checkStore(ctx context.Context, mem *app.App) []Check {
	dir := mem.Own.Dir()
	problem := func(what string, err error, fix string) []Check {
		return []Check{{"store", Problem, fmt.Sprintf("%s %s: %v", dir, what, err), fix}}
	}
	const makeWritable = "make it a folder that you can write to, on a disk with free space"
	refreshErr := mem.CatchUp(ctx, app.Thorough)
	if errors.Is(refreshErr, store.ErrNewer) {
		return problem("is left alone", refreshErr, "upgrade rlhf")
	}
	_ = mem.Activity.Fold(ctx) // it finds the activity log's damaged lines; its failures show below
	health := mem.Reporter.Health()
	switch {
	case health.WriteErr != nil:
		return problem("cannot be written to", health.WriteErr, makeWritable)
	case errors.Is(refreshErr, store.ErrBusy):
		return problem("is locked", refreshErr, "wait for the other rlhf to finish, or end it")
	case refreshErr != nil:
		return problem("cannot be opened", refreshErr, makeWritable+", then run `rlhf index`")
	case health.IndexErr != nil:
		return problem("has a damaged index", health.IndexErr, "run `rlhf index`; no lesson is lost")
	}
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return []Check{passed("store", "none yet; the first feedback makes "+dir)}
	} else if err != nil || !info.IsDir() {
		return problem("cannot be opened", cmp.Or(err, errors.New("not a folder")), makeWritable)
	}
	stats, err := mem.Reporter.Stats()
	if err != nil {
		return problem("cannot be read", err, "run `rlhf index`")
	}
	return append([]Check{passed("store", Contents(stats)+" in "+dir)}, checkDamage(health.Damage)...)
}

// Contents says in a few words what a store holds.
func Contents(stats report.Stats) string {
	return words.Counted(stats.Feedback.Total, "feedback record") + " and " + words.Counted(stats.Lessons.Total, "lesson")
}

func checkDamage(damage []store.Damage) []Check {
	if len(damage) == 0 {
		return nil
	}
	var places []string
	for _, line := range damage[:min(len(damage), maxListed)] {
		places = append(places, fmt.Sprintf("%s:%d", line.Log, line.Line))
	}
	if len(damage) > maxListed {
		places = append(places, "…")
	}
	detail := words.Counted(len(damage), "damaged line") + " kept: " + strings.Join(places, ", ")
	return []Check{{"store", Warning, detail, "none is needed, as every whole record is in use; to recover more, correct the JSON there"}}
}

// checkFailures reports the latest of each distinct failure in this project.
func checkFailures(mem *app.App) []Check {
	const name = failuresCheck
	log, _ := hook.FailureLog() // Failures returns the same error.
	failures, err := hook.Failures(mem.Now().Add(-recently))
	if err != nil {
		return []Check{{name, Problem, "the log of failures cannot be read: " + err.Error(), "delete " + log}}
	}
	times := map[string]int{}
	var latest []hook.Failure
	for _, failure := range slices.Backward(failures) {
		if !happenedIn(mem.Project, failure) {
			continue
		}
		if times[failure.Error]++; times[failure.Error] == 1 {
			latest = append(latest, failure)
		}
	}
	if len(latest) == 0 {
		return []Check{passed(name, "no failure in the last day")}
	}
	var checks []Check
	for _, failure := range latest[:min(len(latest), maxListed)] {
		detail := fmt.Sprintf("%s, last at %s in %s: %s", words.Counted(times[failure.Error], "failure"),
			failure.At.Local().Format(time.DateTime), strings.TrimSpace(failure.Host+" "+failure.Event), failure.Error)
		checks = append(checks, Check{name, Problem, detail, "remove the cause; the notice goes after a day, or when you delete " + log})
	}
	return checks
}
