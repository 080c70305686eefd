package install

import (
	_ "embed" // for skillTemplate
	"fmt"
	"hash/crc32"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
)

//go:embed skill.md
var skillTemplate string

const programMark = "{{rlhf}}"

const sealStart = "\n<!-- Written by rlhf init, which leaves an edited copy alone. "

// seal ends a skill with its checksum, by which any version knows a copy that
// nobody has edited.
func seal(body string) string {
	return fmt.Sprintf("%s%s%08x -->\n", body, sealStart, crc32.ChecksumIEEE([]byte(body)))
}

func isSealed(text string) bool {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	body, _, _ := strings.Cut(text, sealStart)
	return strings.TrimSpace(text) == strings.TrimSpace(seal(body))
}

func (in Installer) skillText() string {
	program := shellWord(in.Binary)
	if onPath, err := exec.LookPath("rlhf"); err == nil && sameFile(onPath, in.Binary) {
		program = "rlhf"
	}
	return skillFor(program)
}

func skillFor(program string) string {
	return seal(strings.NewReplacer(programMark, program, "\r\n", "\n").Replace(skillTemplate))
}

func (in Installer) skillPath(scope Scope) string {
	return filepath.Join(in.skillFolder(scope), filepath.FromSlash(in.Host.Setup().Skill))
}

func (in Installer) skillFolder(scope Scope) string {
	switch shared := in.Host.Setup().SkillFolder; {
	case shared == "":
		return in.folder(scope)
	case scope == UserScope:
		return filepath.Join(in.UserHome, shared)
	default:
		return filepath.Join(in.checkout(), shared)
	}
}

// skillIsShared reports whether another host that calls rlhf reads the same file.
func (in Installer) skillIsShared(scope Scope) bool {
	return slices.ContainsFunc(hosts.All(), func(h host.Host) bool {
		if h.Name() == in.Host.Name() || in.Host.Setup().SkillFolder == "" {
			return false
		}
		other, err := New(h, in.Project)
		return err == nil && other.skillPath(scope) == in.skillPath(scope) && len(other.ownHandlers(scope)) > 0
	})
}

func (in Installer) addSkill(scope Scope) ([]Change, error) {
	file, err := readText(in.skillPath(scope))
	if err != nil {
		return nil, err
	}
	action := updated
	switch user, _ := readText(in.skillPath(UserScope)); {
	case !file.exists && user.exists:
		// That one serves this project, so it must be current too.
		if isOutdated(user) {
			return in.addSkill(UserScope)
		}
		return []Change{{kept, "skill", user.path}}, nil
	case !file.exists:
		action = added
	case !isSealed(file.text):
		return []Change{{kept, "edited skill", file.path}}, nil
	case file.text == in.skillText():
		return []Change{{kept, "skill", file.path}}, nil
	}
	return ifDone(file.save(in.skillText()), Change{action, "skill", file.path})
}

// isOutdated recognises an unedited skill of another version, whatever it
// calls the binary.
func isOutdated(file textFile) bool {
	if !file.exists || !isSealed(file.text) {
		return false
	}
	text := strings.ReplaceAll(file.text, "\r\n", "\n")
	start, _, _ := strings.Cut(strings.ReplaceAll(skillTemplate, "\r\n", "\n"), programMark)
	rest, sameStart := strings.CutPrefix(text, start)
	program, _, _ := strings.Cut(rest, " learn -`")
	return !sameStart || strings.TrimSpace(text) != strings.TrimSpace(skillFor(program))
}

// outdatedSkills returns the scopes that have one.
func (in Installer) outdatedSkills() []Scope {
	return slices.DeleteFunc([]Scope{UserScope, ProjectScope}, func(scope Scope) bool {
		file, err := readText(in.skillPath(scope))
		return err != nil || !isOutdated(file)
	})
}

func (in Installer) checkSkills() (checks []Check) {
	for _, scope := range in.outdatedSkills() {
		checks = append(checks, Check{"skill", Warning, in.skillPath(scope) + " is from another version of rlhf", "run `rlhf doctor --fix`"})
	}
	return slices.Compact(checks)
}

func (in Installer) fixSkills() (changes []Change, err error) {
	for _, scope := range in.outdatedSkills() {
		done, err := in.addSkill(scope)
		if changes = append(changes, done...); err != nil {
			return changes, err
		}
	}
	return changes, nil
}

func (in Installer) removeSkill(scope Scope) ([]Change, error) {
	file, err := readText(in.skillPath(scope))
	if err != nil || !file.exists || in.skillIsShared(scope) {
		return nil, err
	}
	if !isSealed(file.text) {
		return []Change{{kept, "edited skill", file.path}}, nil
	}
	return ifDone(removeUpTo(file.path, filepath.Dir(in.skillFolder(scope))), Change{removed, "skill", file.path})
}
