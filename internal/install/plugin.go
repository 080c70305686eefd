package install

import (
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/project"
)

// PluginPrograms are where a plugin looks for rlhf after the PATH, as words of the shell.
func PluginPrograms() []string {
	return []string{"$HOME/.local/bin/rlhf", "$GOBIN/rlhf", "$GOPATH/bin/rlhf", "$HOME/go/bin/rlhf", "/usr/local/bin/rlhf", "/opt/homebrew/bin/rlhf", "/usr/bin/rlhf"}
}

// Plugin is the repository, as a host has installed it.
type Plugin struct {
	host.Plugin
	host.InstalledPlugin
	// Name is such as "the Gemini CLI extension".
	Name string
}

// Plugin returns the host's copy, if it has one.
func (in Installer) Plugin() (Plugin, bool) {
	h, ok := in.Host.(host.Pluggable)
	if !ok {
		return Plugin{}, false
	}
	found, ok := h.FindPlugin(in.UserFolder, in.Project.Worktree)
	return Plugin{h.Plugin(), found, "the " + in.Host.Setup().Title + " " + h.Plugin().Noun}, ok
}

// Active reports whether the host calls rlhf in this project, by hooks in its
// settings or by the plugin.
func (in Installer) Active() bool {
	plugin, _ := in.Plugin()
	return plugin.On || in.Registered()
}

// PluginsOn names the plugins that are on in a project.
func PluginsOn(p project.Project) (names []string) {
	for _, h := range hosts.All() {
		if in, err := New(h, p); err == nil {
			if plugin, _ := in.Plugin(); plugin.On {
				names = append(names, plugin.Name)
			}
		}
	}
	return names
}

// ServedWithoutPlugin reports whether a host starts rlhf's server from its own
// settings beside the plugin's, which should then offer nothing. Where the two
// have one name, the host itself starts only the first.
func ServedWithoutPlugin(hostName string, p project.Project) bool {
	h, err := hosts.Named(hostName)
	if pluggable, ok := h.(host.Pluggable); err != nil || !ok || pluggable.Plugin().AllowRule == "" {
		return false
	}
	in, err := New(h, p)
	if err != nil {
		return false
	}
	entry, _, err := in.serverInUse(ProjectScope)
	status, _ := in.judgeProgram(entry.program)
	return err == nil && entry.exists && (!entry.plain || status != Problem)
}

// PluginSkill returns the skill as a plugin carries it, knowing no path of the user's.
func PluginSkill() string {
	const whereabouts = "\nIf the shell does not find `rlhf`, call it as `~/.local/bin/rlhf` or `~/go/bin/rlhf`.\n"
	body, _, _ := strings.Cut(skillFor("rlhf"), sealStart)
	return body + whereabouts
}
