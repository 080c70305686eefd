package install

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host"
)

const pluginCheck = "plugin"

// checkWithPlugin takes the place of Check for a host that has the plugin.
func (in Installer) checkWithPlugin(plugin Plugin, anyActive bool) []Check {
	switch registered := in.Registered(); {
	case registered && plugin.On:
		return append(in.Check(), passed(pluginCheck, plugin.Name+" is on too; each event is handled once"))
	case registered:
		return in.Check()
	case !plugin.On:
		status := Problem
		if anyActive {
			status = Warning
		}
		return []Check{{pluginCheck, status, plugin.Name + " is installed, but is off here", "run `" + plugin.TurnOn + "`"}}
	}
	hooks, err := loadSettings(filepath.Join(plugin.Root, host.PluginHooks))
	if err != nil || !hooks.exists {
		return []Check{{pluginCheck, Problem, plugin.Name + " has no readable hooks in " + plugin.Root, "run `" + plugin.Remove + "`, and install it again"}}
	}
	var handlers []handler
	for _, event := range hooks.hooks().Keys() {
		for _, group := range hooks.hooks().Get(event).Children() {
			for _, node := range group.Get("hooks").Children() {
				handlers = append(handlers, handler{event: event, node: node})
			}
		}
	}
	files, _ := in.loadAll() // they matter here only for their switches
	checks := []Check{passed(pluginCheck, fmt.Sprintf("%s brings the hooks, the MCP server and the skill, from %s", plugin.Name, plugin.Root))}
	return slices.Concat(checks, in.checkPluginProgram(plugin), in.checkSwitches(files, handlers...),
		in.checkPluginApprovals(plugin, hooks, handlers), in.checkPluginPermission(plugin, files))
}

func (in Installer) checkPluginProgram(plugin Plugin) []Check {
	fix := "move " + in.Binary + " to ~/.local/bin, or run `rlhf init`"
	for _, program := range append([]string{"rlhf"}, PluginPrograms()...) {
		found, err := exec.LookPath(os.ExpandEnv(program))
		if err != nil {
			continue
		}
		if status, fault := in.judgeProgram(found); status != OK {
			return []Check{{"binary", status, fmt.Sprintf("%s calls %s, which %s", plugin.Name, found, fault), "put " + in.Binary + " in its place"}}
		}
		return nil
	}
	return []Check{{"binary", Problem, plugin.Name + " cannot find rlhf", fix}}
}

func (in Installer) checkPluginApprovals(plugin Plugin, file *settings, handlers []handler) []Check {
	var hooks []host.PlacedHook
	for _, h := range handlers {
		hooks = append(hooks, host.PlacedHook{File: plugin.HooksName, Event: h.event, Settings: file.text})
	}
	checks := in.judgeApprovals(hooks)
	// The host also hashes the plugin's files, in a way of its own.
	if len(checks) == 1 && checks[0].Status == OK {
		checks[0].Detail += "; an update of the " + plugin.Noun + " voids that, which is not checked here"
	}
	return checks
}

// checkPluginPermission only informs, as checkPermission does.
func (in Installer) checkPluginPermission(plugin Plugin, files []*settings) []Check {
	how := in.Host.Setup().Allow
	if plugin.AllowRule == "" {
		if how.Asking != nil {
			return nil // the host asks only if it is told to
		}
		return in.describePermission(false, false, "")
	}
	how.Rule, how.Alike = plugin.AllowRule, []string{plugin.AllowRule + "__*", plugin.AllowRule + "__learn"}
	allowed, overruled, path := permissionByRules(files, how)
	if !allowed && !overruled {
		detail := fmt.Sprintf("%s asks before the agent saves a lesson; the rule %s in %q ends that", in.Host.Setup().Title, how.Rule, strings.Join(how.List, "."))
		return []Check{passed(allowCheck, detail)}
	}
	return in.describePermission(allowed, overruled, path)
}
