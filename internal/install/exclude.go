package install

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"rlhf/internal/project"
)

// personalFiles returns the project's files that name the binary's path, which
// is of no use to a colleague. They are relative to the worktree.
func (in Installer) personalFiles() []string {
	setup := in.Host.Setup()
	files := []string{path.Join(setup.Folder, setup.ProjectFiles[0]), in.projectSkill()}
	if servers := setup.ProjectServers; !servers.InHome && servers.File != setup.ProjectFiles[0] {
		files = append(files, path.Join(setup.Folder, servers.File))
	}
	return files
}

func (in Installer) projectSkill() string {
	setup := in.Host.Setup()
	return path.Join(cmp.Or(setup.SkillFolder, setup.Folder), setup.Skill)
}

const committedAdvice = "the file is committed, and a path on your machine is of no use to others; run `rlhf init --user`"

// belongsToTeam reports a committed file of a host that has no personal
// settings in a project.
func (in Installer) belongsToTeam(scope Scope, file string) bool {
	setup := in.Host.Setup()
	if filepath.IsAbs(file) {
		name, err := filepath.Rel(in.folder(ProjectScope), file)
		if err != nil || !filepath.IsLocal(name) {
			name = filepath.Base(file)
		}
		file = path.Join(setup.Folder, filepath.ToSlash(name))
	}
	common := len(setup.ProjectFiles) == 1 || setup.HookFile != nil || file == path.Join(setup.Folder, setup.ProjectServers.File)
	return scope == ProjectScope && common && !in.scopesOverlap() && in.trackedByGit(file)
}

func excludeEntry(file string) string { return "# Added by rlhf init\n/" + file + "\n" }

func (in Installer) git(args ...string) (string, error) {
	return project.Git(context.Background(), in.checkout(), args...)
}

// editExcludes applies edit to the repository's own ignore list, which unlike
// .gitignore is never committed. Without git there is nothing to do.
func (in Installer) editExcludes(scope Scope, action string, edit func(text, file string) string) ([]Change, error) {
	if scope != ProjectScope || in.Project.GitDir == "" {
		return nil, nil
	}
	name, err := in.git("rev-parse", "--git-path", "info/exclude")
	if err != nil {
		return nil, nil
	}
	if !filepath.IsAbs(name) {
		name = filepath.Join(in.checkout(), name)
	}
	excludes, err := readText(name)
	if err != nil {
		return nil, err
	}
	text := excludes.text
	for _, file := range in.personalFiles() {
		text = edit(text, file)
	}
	if text == excludes.text {
		return nil, nil
	}
	return ifDone(excludes.save(text), Change{action, "git ignore rules", name})
}

func (in Installer) addExcludes(scope Scope) ([]Change, error) {
	return in.editExcludes(scope, added, func(text, file string) string {
		if strings.Contains(text, excludeEntry(file)) || !in.visibleToGit(file) || in.belongsToTeam(scope, file) {
			return text
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		return text + excludeEntry(file)
	})
}

func (in Installer) removeExcludes(scope Scope) ([]Change, error) {
	return in.editExcludes(scope, removed, func(text, file string) string {
		// The list holds for the main worktree too, whose own files stay.
		if in.borrowsHooks() || file == in.projectSkill() && in.skillIsShared(scope) {
			return text
		}
		return strings.ReplaceAll(text, excludeEntry(file), "")
	})
}

func (in Installer) visibleToGit(file string) bool {
	if _, err := os.Stat(filepath.Join(in.checkout(), file)); err != nil && !in.borrowsHooks() {
		return false
	}
	const notIgnored = 1
	_, err := in.git("check-ignore", "--quiet", "--no-index", file)
	exit, ok := errors.AsType[*project.GitError](err)
	return ok && exit.Status == notIgnored
}

func (in Installer) trackedByGit(file string) bool {
	if in.Project.GitDir == "" {
		return false
	}
	listed, err := in.git("ls-files", "--", file)
	if err == nil {
		return listed != ""
	}
	checkout, _ := project.Find(in.checkout())
	top, _, _ := strings.Cut(file, "/")
	tracked, _ := checkout.TrackedIn(top) // with no index to read either, nothing is known to be committed
	return tracked.Has(file)
}
