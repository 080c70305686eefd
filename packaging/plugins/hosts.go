package main

import (
	"maps"

	"rlhf/internal/host"
	"rlhf/internal/host/claude"
	"rlhf/internal/host/codex"
	"rlhf/internal/host/gemini"
)

const (
	description = "Correct your coding agent once: rlhf remembers your corrections, recalls them and enforces them. Needs the rlhf program."
	authors     = "The rlhf authors"
)

// Every host reads hooks/hooks.json, so each has its own root. Gemini CLI
// installs from a git URL only what is at the top.
const (
	claudeRoot = "plugins/claude"
	codexRoot  = "plugins/codex"
)

// ownFolders hold nothing but generated files.
func ownFolders() []string {
	return []string{".claude-plugin", ".agents/plugins", claudeRoot, codexRoot, "hooks", "skills"}
}

func generate() files {
	all := claudePlugin()
	maps.Copy(all, codexPlugin())
	maps.Copy(all, geminiExtension())
	return all
}

func servers(entry object) object { return object{host.PluginName: entry} }

func claudePlugin() files {
	const root = "${CLAUDE_PLUGIN_ROOT}"
	h := claude.Host{}
	f := commonFiles(h, object{"command": sourced(root)})
	f[serverFile] = script(h, serverScript)
	f[".mcp.json"] = asJSON(object{"mcpServers": servers(object{"command": "sh", "args": []string{root + "/" + serverFile}})})
	f[".claude-plugin/plugin.json"] = manifest(f, object{"author": object{"name": authors}, "license": "MIT"})
	f = f.under(claudeRoot)
	f[".claude-plugin/marketplace.json"] = asJSON(object{
		"name": host.PluginName, "owner": object{"name": authors}, "metadata": object{"description": description},
		"plugins": []object{{"name": host.PluginName, "source": "./" + claudeRoot, "description": description}},
	})
	return f
}

func codexPlugin() files {
	h := codex.Host{}
	// Codex runs hooks in the user's own shell, which may not read sh.
	f := commonFiles(h, object{"command": "exec /bin/sh -c '" + sourced("$PLUGIN_ROOT") + "'", "commandWindows": "rlhf hook " + h.Name() + " --plugin"})
	// It tells a server no plugin root, so the script itself is the argument.
	f[".mcp.json"] = asJSON(object{"mcpServers": servers(object{
		"command": "sh", "args": []string{"-c", script(h, serverScript)},
		"env_vars": []string{"GOBIN", "GOPATH", "RLHF_HOME", "XDG_DATA_HOME", h.Setup().FolderEnv},
	})})
	f[".codex-plugin/plugin.json"] = manifest(f, object{"author": object{"name": authors}, "license": "MIT", "skills": "./skills/", "mcpServers": "./.mcp.json"})
	f = f.under(codexRoot)
	f[".agents/plugins/marketplace.json"] = asJSON(object{
		"name": host.PluginName,
		"plugins": []object{{
			"name": host.PluginName, "source": object{"source": "local", "path": "./" + codexRoot}, "category": "Productivity",
			"policy": object{"installation": "AVAILABLE", "authentication": "ON_INSTALL"},
		}},
	})
	return f
}

func geminiExtension() files {
	const root = "${extensionPath}"
	h := gemini.Host{}
	f := commonFiles(h, object{"name": host.PluginName, "command": sourced(root)})
	f[serverFile] = script(h, serverScript)
	f["gemini-extension.json"] = manifest(f, object{"mcpServers": servers(object{"command": "sh", "args": []string{root + "/" + serverFile}})})
	return f
}
