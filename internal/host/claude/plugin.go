package claude

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

const pluginRecords = "plugins/installed_plugins.json"

// Plugin returns how Claude Code keeps the plugin.
func (Host) Plugin() host.Plugin {
	return host.Plugin{
		Noun:      "plugin",
		Off:       []string{"plugin|plugins disable|uninstall|remove", "plugin|plugins marketplace remove|rm"},
		Folder:    "plugins/cache/*/" + host.PluginName,
		Switches:  []string{"settings.json", "settings.local.json", pluginRecords},
		Marks:     []string{host.PluginName + "@", "enabledPlugins", "disableAllHooks"},
		AllowRule: "mcp__plugin_rlhf_rlhf",
	}
}

// FindPlugin takes the plugin from any marketplace, and prefers one that is on.
func (h Host) FindPlugin(userFolder, dir string) (found host.InstalledPlugin, ok bool) {
	for id, copies := range readJSON(filepath.Join(userFolder, pluginRecords)).Get("plugins").ForEach {
		if !strings.HasPrefix(id.Str, host.PluginName+"@") {
			continue
		}
		for _, entry := range copies.Array() {
			on, project := h.enables(id.Str, userFolder, dir), entry.Get("projectPath").Str
			if found.On || project != "" && project != dir && !on {
				continue
			}
			remove := "claude plugin uninstall " + id.Str
			if scope := entry.Get("scope").Str; project != "" {
				remove += " --scope " + scope
			}
			found, ok = host.InstalledPlugin{Root: entry.Get("installPath").Str, On: on, TurnOn: "claude plugin enable " + id.Str, Remove: remove}, true
		}
	}
	return found, ok
}

// enables lets the first settings that name the plugin decide.
func (h Host) enables(id, userFolder, dir string) bool {
	setup := h.Setup()
	for i, name := range slices.Concat(setup.ProjectFiles, setup.UserFiles) {
		folder := userFolder
		if i < len(setup.ProjectFiles) {
			folder = filepath.Join(dir, setup.Folder)
		}
		if value, named := readJSON(filepath.Join(folder, name)).Get("enabledPlugins").Map()[id]; named {
			return value.Bool()
		}
	}
	return false
}

func readJSON(path string) gjson.Result {
	text, _ := os.ReadFile(path) // a file that cannot be read says nothing
	return gjson.ParseBytes(text)
}
