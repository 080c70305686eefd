package host

const (
	// PluginName is the name of the plugin, of its catalogue and of its MCP server.
	PluginName = "rlhf"
	// PluginVariable holds the host's name in an MCP server that its plugin started.
	PluginVariable = "RLHF_PLUGIN"
	// PluginHooks is the file of hooks in a plugin's root.
	PluginHooks = "hooks/hooks.json"
)

// Pluggable is a host that can install the repository as a plugin.
type Pluggable interface {
	Plugin() Plugin
	// FindPlugin reads the host's records, for a session in dir. What it cannot
	// read counts as not installed.
	FindPlugin(userFolder, dir string) (found InstalledPlugin, ok bool)
}

// Plugin describes how a host keeps the plugin.
type Plugin struct {
	// Noun is the host's word for a plugin.
	Noun string
	// Off are the host's subcommands that switch a plugin off or remove it.
	// Alternatives for a word are separated by |.
	Off []string
	// Folder is a pattern for the host's copy, in the user's folder.
	Folder string
	// Switches are the files that keep it on, in the user's folder or the
	// project's. An edit that touches none of the Marks leaves the plugin alone.
	Switches, Marks []string
	// AllowRule takes the place of Allowance.Rule, where the plugin's tools have other names.
	AllowRule string
}

// InstalledPlugin is the host's copy of the plugin.
type InstalledPlugin struct {
	Root string
	On   bool
	// TurnOn and Remove are the commands for that.
	TurnOn, Remove string
	// HooksName is what an Approver calls the plugin's file of hooks.
	HooksName string
}
