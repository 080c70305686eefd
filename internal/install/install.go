// Package install registers rlhf with a coding agent, removes it again, and
// checks that it is in working order.
package install

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/project"
)

// Scope says whose settings hold the hooks.
type Scope string

// The scopes.
const (
	ProjectScope Scope = "project"
	UserScope    Scope = "user"
)

// Installer sets one host up.
type Installer struct {
	Host    host.Host
	Project project.Project
	// Binary is the absolute path that the hooks call.
	Binary string
	// UserFolder is the host's configuration folder for the user.
	UserFolder string
	// Home holds the host's files that lie beside UserFolder. A variable that
	// moves that folder moves them into it.
	Home string
	// UserHome is the user's home, wherever the host's folder is.
	UserHome string
	// DataDir is rlhf's own folder for the user.
	DataDir string
}

// New returns the installer for this binary and this user.
func New(h host.Host, p project.Project) (in Installer, err error) {
	in = Installer{Host: h, Project: p}
	if in.UserFolder, err = host.UserFolder(h.Setup()); err != nil {
		return in, err
	}
	if in.UserHome, err = os.UserHomeDir(); err != nil || os.Getenv(h.Setup().HomeEnv) != "" {
		in.UserHome = cmp.Or(os.Getenv(h.Setup().HomeEnv), filepath.Dir(in.UserFolder))
	}
	if in.UserFolder, err = filepath.Abs(in.UserFolder); err != nil {
		return in, err
	}
	if in.Home = in.UserFolder; os.Getenv(h.Setup().FolderEnv) == "" {
		in.Home = filepath.Dir(in.UserFolder)
	}
	if in.DataDir, err = project.UserDir(); err != nil {
		return in, err
	}
	if err := p.Claim(); err != nil {
		return in, err
	}
	in.Binary, err = Binary()
	return in, err
}

// Change is something that init or uninstall did, or found done.
type Change struct {
	// Verb is added, updated, removed, kept or skipped.
	Verb string `json:"action"`
	What string `json:"what"`
	Path string `json:"path"`
}

const (
	added   = "added"
	updated = "updated"
	removed = "removed"
	kept    = "kept"
	skipped = "skipped"
)

// skip reports a part of the set-up that was left out, and why.
func skip(what string, why any, path string) []Change {
	return []Change{{skipped, fmt.Sprintf("%s (%v)", what, why), path}}
}

// ifDone reports a change, unless making it failed.
func ifDone(err error, change Change) ([]Change, error) {
	if err != nil {
		return nil, err
	}
	return []Change{change}, nil
}

// step is one part of a set-up.
type step func(Scope) ([]Change, error)

func runSteps(scope Scope, steps ...step) ([]Change, error) {
	var all []Change
	for _, run := range steps {
		changes, err := run(scope)
		if all = append(all, changes...); err != nil {
			return all, err
		}
	}
	return all, nil
}

// Init registers the hooks, the skill and the MCP server. A second run changes nothing.
func (in Installer) Init(scope Scope) ([]Change, error) {
	if err := checkLasting(in.Binary); err != nil {
		return nil, err
	}
	if path := in.settingsPaths(scope)[0]; in.belongsToTeam(scope, path) && !in.Registered() {
		return skip("hooks", committedAdvice, path), nil
	}
	changes, err := runSteps(scope, in.addHooks, in.mendLender, in.addSkill, in.addServer, in.dropMarks, in.mendStatusLine, in.addFolder, in.addExcludes, in.noteWanted)
	if err != nil || scope == ProjectScope || in.scopesOverlap() {
		return changes, err
	}
	// The user's hooks fire in this project too, so its own would be doubles.
	if len(in.ownHandlers(ProjectScope)) == 0 {
		return changes, nil // Check names a file that does not parse.
	}
	if user, err := in.loadHooks(in.settingsPaths(UserScope)[0]); err != nil || in.ignores(user) || len(in.handlers(user)) == 0 {
		return changes, err // the project's are the only ones that run
	}
	doubles, err := in.Uninstall(ProjectScope)
	return append(changes, doubles...), err
}

// addFolder lets a linked worktree have the main one's hooks.
func (in Installer) addFolder(scope Scope) ([]Change, error) {
	if scope == UserScope || !in.lacksFolder() {
		return nil, nil
	}
	return nil, os.Mkdir(in.folder(scope), 0o755)
}

func (in Installer) lacksFolder() bool {
	_, err := os.Stat(in.folder(ProjectScope))
	return err != nil && in.borrowsHooks() && len(in.ownHandlers(ProjectScope)) > 0
}

// Uninstall removes what Init added. It leaves the stores alone.
func (in Installer) Uninstall(scope Scope) ([]Change, error) {
	// The hooks go after whatever shares their file, which they may have made.
	return runSteps(scope, in.removeRule, in.removeStatusLine, in.removeServer, in.removeHooks, in.removeSkill, in.removeExcludes, in.noteUnwanted)
}

// AtHome reports whether the project is the user's home folder.
func (in Installer) AtHome() bool { return sameFile(in.Project.Root, in.UserHome) }

// scopesOverlap reports whether the project's files are the user's, as they
// are in the home folder or through a link.
func (in Installer) scopesOverlap() bool {
	return sameFile(in.folder(UserScope), in.folder(ProjectScope)) ||
		sameFile(in.settingsPaths(UserScope)[0], in.settingsPaths(ProjectScope)[0])
}

func (in Installer) command(event string) string {
	return hookCommand(in.Binary, in.Host, in.blocker(ProjectScope, event) != "")
}

func (in Installer) folder(scope Scope) string {
	if scope == UserScope {
		return in.UserFolder
	}
	return filepath.Join(in.checkout(), in.Host.Setup().Folder)
}

// checkout returns the worktree that init writes in: the main one, if the host
// lets that serve them all.
func (in Installer) checkout() string {
	if in.inLinkedWorktree() && in.Host.Setup().SharedByWorktrees {
		return in.Project.Root
	}
	return in.Project.Worktree
}

func (in Installer) inLinkedWorktree() bool {
	info, err := os.Stat(filepath.Join(in.Project.Root, ".git"))
	return err == nil && info.IsDir() && in.Project.Root != in.Project.Worktree
}

// borrowsHooks reports whether only the hooks come from another worktree.
func (in Installer) borrowsHooks() bool {
	return in.Host.Setup().HooksInMainWorktree && in.inLinkedWorktree()
}

// settingsPaths returns a scope's files; init writes the first.
func (in Installer) settingsPaths(scope Scope) []string {
	setup := in.Host.Setup()
	dir, names := filepath.Join(in.Project.Worktree, setup.Folder), setup.ProjectFiles
	if scope == UserScope {
		dir, names = in.UserFolder, setup.UserFiles
	} else if in.borrowsHooks() {
		return []string{filepath.Join(in.Project.Root, setup.Folder, names[0])}
	}
	paths := []string{filepath.Join(in.folder(scope), names[0])}
	for _, name := range names {
		paths = append(paths, filepath.Join(dir, name))
	}
	return slices.Compact(paths)
}

// writes reports whether path is the file that init writes in some scope.
func (in Installer) writes(path string) bool {
	return path == in.settingsPaths(UserScope)[0] || path == in.settingsPaths(ProjectScope)[0]
}

// scopeOf says whose a file of hooks or servers is.
func (in Installer) scopeOf(path string) Scope {
	if servers, _ := in.serverPlace(UserScope); path == servers || slices.Contains(in.settingsPaths(UserScope), path) {
		return UserScope
	}
	return ProjectScope
}

// loadAll reads the files of both scopes, each once, leaving out those in skip.
func (in Installer) loadAll(skip ...string) (files []*settings, faults []error) {
	for _, path := range slices.Concat(in.settingsPaths(UserScope), in.settingsPaths(ProjectScope)) {
		if slices.ContainsFunc(skip, func(other string) bool { return sameFile(path, other) }) {
			continue
		}
		skip = append(skip, path)
		if s, err := in.loadHooks(path); err != nil {
			faults = append(faults, err)
		} else if s.exists {
			files = append(files, s)
		}
	}
	return files, faults
}
