package retry

import (
	"crypto/sha256"
	"fmt"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/lesson"
)

// fix is a failure, and the variant of its command that then worked.
type fix struct {
	failure
	worked attempt
	// dropped and added are what the variant changes.
	dropped, added []string
}

// fixOf fails unless worked does all of the same job in another way.
func fixOf(failed failure, worked attempt) (fix, bool) {
	f := fix{failure: failed, worked: worked}
	if !failed.sameJob(worked) || failed.Folder != worked.Folder && !f.movesToTheJob() {
		return f, false
	}
	dropped, added := without(failed.Flags, worked.Flags), without(worked.Flags, failed.Flags)
	if !all(dropped, f.mayDrop) || !all(added, f.mayAdd) || (failed.Prose || worked.Prose) && worked.bypass == "" {
		return f, false
	}
	f.dropped, f.added = slices.Concat(dropped, without(failed.Way, worked.Way)), slices.Concat(added, without(worked.Way, failed.Way))
	return f, len(f.dropped)+len(f.added) > 0 || failed.Folder != worked.Folder
}

func (a attempt) sameJob(b attempt) bool {
	return a.Job == b.Job && (slices.Equal(a.targetsFrom("."), b.targetsFrom(".")) || slices.Equal(a.targetsFrom(a.Folder), b.targetsFrom(b.Folder)))
}

// targetsFrom sorts the targets of a check, whose order does not matter.
func (a attempt) targetsFrom(folder string) (targets []string) {
	for _, target := range a.Targets {
		targets = append(targets, path.Join(folder, target))
	}
	if a.Checks {
		slices.Sort(targets)
	}
	return targets
}

// movesToTheJob tells the right folder for a job from another folder's job.
func (f fix) movesToTheJob() bool {
	holds := func(outer, inner string) bool { return outer == "." || strings.HasPrefix(inner, outer+"/") }
	return f.Symptom.Lacks && !f.Symptom.Ran && (holds(f.Folder, f.worked.Folder) || holds(f.worked.Folder, f.Folder))
}

func (f fix) mayDrop(flag string) bool {
	return f.worked.main.IsSetting(flag) || f.Symptom.Lacks && slices.Contains(strings.Fields(strings.ReplaceAll(f.Symptom.Cue, "=", " ")), flag)
}

// mayAdd takes any flag of a check that is not a known setting to narrow it.
// A build tool runs checks as its steps, so skipping one is a bypass.
func (f fix) mayAdd(flag string) bool {
	main := &f.worked.main
	skipsStep := programs.Among(main.Program, "mvn gradle") && f.worked.bypass != "" && main.IsBypass(flag)
	return main.IsSetting(flag) || skipsStep || !f.worked.Checks && (main.IsBypass(flag) || slices.Contains(f.Symptom.Named, flag))
}

func all(flags []string, allowed func(name string) bool) bool {
	return !slices.ContainsFunc(flags, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		return !allowed(name)
	})
}

func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(items)), func(item string) bool { return slices.Contains(others, item) })
}

// key is the same for the same change after the same error, whatever the targets.
func (f fix) key() string { return f.hash(f.Symptom.Cue + f.Symptom.Gist) }

// changeKey leaves the error out: a change is learned once, and refused once.
func (f fix) changeKey() string { return f.hash("") }

func (f fix) hash(cue string) string {
	parts := fmt.Sprintf("%q", [][]string{{f.Starts, cue}, f.dropped, f.added})
	if f.Folder != f.worked.Folder {
		parts += f.worked.Folder
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(parts)))
}

// proposal takes no word of its text from the output.
func (f fix) proposal() lesson.Proposal {
	text := fmt.Sprintf("`%s` worked here after `%s` failed.", f.worked.Command, f.Command)
	if f.Folder != "." || f.worked.Folder != "." {
		text = fmt.Sprintf("`%s` worked in %s after `%s` failed in %s.", f.worked.Command, place(f.worked.Folder), f.Command, place(f.Folder))
	}
	command := f.Cue
	// A program that is not installed fails at any job.
	if f.Symptom.Lacks && slices.Contains(strings.Fields(strings.ReplaceAll(f.Symptom.Cue, ":", " ")), f.Starts) && !slices.Contains(f.worked.Way, f.Starts) {
		command = f.Starts
	}
	cues := &lesson.Cues{Commands: []string{command}}
	if f.Symptom.isTelling(f.Starts) {
		cues.Errors = []string{f.Symptom.Cue}
	}
	return lesson.Proposal{Text: text, Cues: cues}
}

func place(folder string) string {
	if folder == "." {
		return "the project's root"
	}
	return "the folder " + folder
}
