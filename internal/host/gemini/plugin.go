package gemini

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

const (
	extensionFolder = "extensions/" + host.PluginName
	enablementFile  = "extensions/extension-enablement.json"
)

// Plugin returns how Gemini CLI keeps the extension.
func (Host) Plugin() host.Plugin {
	return host.Plugin{
		Noun:     "extension",
		Off:      []string{"extensions|extension disable|uninstall"},
		Folder:   extensionFolder,
		Switches: []string{enablementFile, "settings.json"},
		Marks:    []string{`"!`, "overrides", "hooksConfig", "disabled"},
	}
}

// FindPlugin follows a linked extension to its source.
func (Host) FindPlugin(userFolder, dir string) (host.InstalledPlugin, bool) {
	root := filepath.Join(userFolder, extensionFolder)
	record, _ := os.ReadFile(filepath.Join(root, ".gemini-extension-install.json")) // a copied folder has none
	if gjson.GetBytes(record, "type").Str == "link" {
		root = gjson.GetBytes(record, "source").Str
	}
	if _, err := os.Stat(filepath.Join(root, "gemini-extension.json")); err != nil {
		return host.InstalledPlugin{}, false
	}
	rules, _ := os.ReadFile(filepath.Join(userFolder, enablementFile)) // with none it is on
	return host.InstalledPlugin{
		Root: root, On: enabledIn(dir, gjson.GetBytes(rules, host.PluginName+".overrides").Array()),
		TurnOn: "gemini extensions enable " + host.PluginName + " --scope workspace", Remove: "gemini extensions uninstall " + host.PluginName,
	}, true
}

// enabledIn lets the last rule for dir decide. A rule is a folder, with * for
// all below it, and with ! in front to turn the extension off.
func enabledIn(dir string, rules []gjson.Result) bool {
	on, dir := true, "/"+strings.Trim(filepath.ToSlash(dir), "/")+"/"
	for _, rule := range rules {
		folder, off := strings.CutPrefix(rule.Str, "!")
		if folder, below := strings.CutSuffix(folder, "*"); folder == dir || below && strings.HasPrefix(dir, folder) {
			on = !off
		}
	}
	return on
}
