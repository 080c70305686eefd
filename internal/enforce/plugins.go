package enforce

import (
	"path/filepath"

	"rlhf/internal/guard"
	"rlhf/internal/host"
)

// plugin says where a host would keep rlhf's plugin, if it takes one.
func (e Enforcer) plugin(h host.Host, setup host.Setup) []guard.Plugin {
	pluggable, ok := h.(host.Pluggable)
	home, err := host.UserFolder(setup)
	if !ok || err != nil {
		return nil
	}
	kept := pluggable.Plugin()
	plugin := guard.Plugin{Name: host.PluginName, Program: setup.Program, Off: kept.Off, Home: home, Copies: kept.Folder, Marks: kept.Marks}
	for _, name := range kept.Switches {
		plugin.Switches = append(plugin.Switches, filepath.Join(home, name), filepath.Join(e.mem.Project.Worktree, setup.Folder, name))
	}
	return []guard.Plugin{plugin}
}
