package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
)

// Found returns the installers of the agents that are in use here, or else the first.
func Found(all []Installer) []Installer {
	found := slices.DeleteFunc(slices.Clone(all), func(in Installer) bool { return !in.InUse() })
	if len(found) == 0 {
		return all[:1]
	}
	return found
}

// isInstalled reports whether the user has the host's program or its folder.
func isInstalled(setup host.Setup) bool {
	if _, err := exec.LookPath(setup.Program); err == nil {
		return true
	}
	folder, _ := host.UserFolder(setup) // without one, Stat fails
	info, err := os.Stat(folder)
	return err == nil && info.IsDir()
}

// InUse reports whether the user or the project shows any sign of the host.
func (in Installer) InUse() bool {
	setup := in.Host.Setup()
	if isInstalled(setup) || in.lostHooks() {
		return true
	}
	if setup.FolderIsCommon {
		return in.Registered()
	}
	// rlhf keeps its own files in .claude whatever the agent, so those say nothing.
	entries, err := os.ReadDir(filepath.Join(in.Project.Worktree, setup.Folder))
	others := slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != "memory" && e.Name() != "rlhf.toml" })
	return err == nil && (others || len(entries) == 0) || in.Registered()
}

// Registered reports whether any hook of the host calls rlhf in this project.
func (in Installer) Registered() bool { return len(in.Remaining()) > 0 }

// CheckHosts examines each agent that is in use. Once one calls rlhf, leaving
// another out may be the user's choice, and is only a warning.
func CheckHosts(all []Installer) []Check {
	anyRegistered := slices.ContainsFunc(all, Installer.Active)
	var checks []Check
	for _, in := range Found(all) {
		if plugin, installed := in.Plugin(); installed && (plugin.On || !in.lostHooks()) {
			checks = append(checks, in.checkWithPlugin(plugin, anyRegistered)...)
		} else if _, faults := in.loadAll(); anyRegistered && !in.Registered() && len(faults) == 0 {
			checks = append(checks, in.unregistered(Warning))
		} else {
			checks = append(checks, in.Check()...)
		}
	}
	return checks
}

func (in Installer) unregistered(status Status) Check {
	if in.lostHooks() {
		return Check{"hooks", Problem, "rlhf is not registered with " + in.Host.Setup().Title + " any more: the hooks that init added are gone, as after `git clean`", "run `rlhf doctor --fix`, or `rlhf uninstall` if you removed them"}
	}
	return Check{"hooks", status, "rlhf is not registered with " + in.Host.Setup().Title + " for this project", in.howToRegister()}
}

// howToRegister names the init that would not skip the hooks, nor any of the other files.
func (in Installer) howToRegister(others ...string) string {
	if slices.ContainsFunc(append(others, in.settingsPaths(ProjectScope)[0]), func(file string) bool { return in.belongsToTeam(ProjectScope, file) }) {
		return "run `rlhf init --user`"
	}
	return "run `rlhf init`"
}
