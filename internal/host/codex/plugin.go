package codex

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/host"
)

// Plugin returns how Codex keeps the plugin.
func (Host) Plugin() host.Plugin {
	return host.Plugin{
		Noun:     "plugin",
		Off:      []string{"plugin remove", "plugin marketplace remove"},
		Folder:   "plugins/cache/*/" + host.PluginName,
		Switches: []string{configFile},
		Marks:    []string{host.PluginName + "@", "enabled", "plugins", "trusted_hash"},
	}
}

// FindPlugin takes the plugin from any marketplace, and prefers one that is on.
func (Host) FindPlugin(userFolder, _ string) (found host.InstalledPlugin, ok bool) {
	var config struct {
		Features struct {
			Plugins *bool `toml:"plugins"`
		} `toml:"features"`
		Plugins map[string]struct {
			Enabled *bool `toml:"enabled"`
		} `toml:"plugins"`
	}
	path := filepath.Join(userFolder, configFile)
	if text, err := os.ReadFile(path); err != nil || toml.Unmarshal(text, &config) != nil {
		return found, false
	}
	for _, id := range slices.Sorted(maps.Keys(config.Plugins)) {
		marketplace, ours := strings.CutPrefix(id, host.PluginName+"@")
		versions := filepath.Join(userFolder, "plugins", "cache", marketplace, host.PluginName)
		hooks, _ := fs.Glob(os.DirFS(versions), "*/"+host.PluginHooks) // the pattern is valid
		if !ours || found.On || len(hooks) == 0 {
			continue
		}
		version, _, _ := strings.Cut(hooks[len(hooks)-1], "/")
		found, ok = host.InstalledPlugin{
			Root: filepath.Join(versions, version), On: !isOff(config.Plugins[id].Enabled),
			TurnOn: "codex plugin add " + id, Remove: "codex plugin remove " + id, HooksName: id + ":" + host.PluginHooks,
		}, true
		if isOff(config.Features.Plugins) {
			found.On, found.TurnOn = false, "codex features enable plugins"
		}
	}
	return found, ok
}
