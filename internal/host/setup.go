package host

import "time"

// Setup describes how rlhf is registered with a host. Its paths use slashes
// and are relative to a configuration folder, the project's or the user's.
type Setup struct {
	// Title is the host's name as people write it.
	Title string
	// Caveat, if set, is what init and doctor tell the user of how far the host is tested.
	Caveat string
	// Program is the host's command.
	Program string
	// Variables are set by the host in the shells that it starts.
	Variables []string
	// SessionVariables are the others that tie a program to one of its sessions.
	SessionVariables []string
	// ProjectEnv tells a hook where its session started, if the host has such a variable.
	ProjectEnv string
	// ServerDir, if set, returns the project of an MCP server that gets no ProjectEnv, or "".
	ServerDir func() string
	// KeyVariables hold an API key that it would use.
	KeyVariables []string
	// Folder is the configuration folder's name, in a project and, unless
	// UserFolder is set, in the user's home.
	Folder string
	// FolderIsCommon is set if other tools use Folder too, so that it is no sign of the host.
	FolderIsCommon bool
	// UserFolder is the path of the user's configuration folder in their home.
	UserFolder string
	// ParentEnv names a variable that moves the folder which holds UserFolder.
	ParentEnv string
	// FolderEnv names the variable that moves the user's folder.
	FolderEnv string
	// HomeEnv names a variable that moves the home in which Folder lies.
	HomeEnv string
	// RulesFiles are the instruction files that the host reads in a project. Of
	// several, it reads the first that exists.
	RulesFiles []string
	// RulesImports is set if the host follows an @path in them.
	RulesImports bool
	// RulesBytes, if set, is how much of such a file the host reads.
	RulesBytes int
	// Rules are all the places in which the host finds instructions.
	Rules RulePlaces
	// ProjectFiles and UserFiles are the settings that the host takes hooks
	// from. The first of each is the one that init writes.
	ProjectFiles, UserFiles []string
	// FlatHooks is set if an event lists its hooks directly, with no groups.
	FlatHooks bool
	// FileVersion, if set, is the "version" that a file with hooks must state.
	FileVersion int
	// HookFile, if set, makes the whole text of the first file of each scope,
	// which is then rlhf's own. The text must have the binary's path as a JSON
	// string, by which doctor finds it.
	HookFile func(binary string) string
	// SharedByWorktrees is set if a linked worktree also takes the first of
	// ProjectFiles from the main one.
	SharedByWorktrees bool
	// HooksInMainWorktree is set if a linked worktree takes its hooks, and no
	// more, from the main one, and only once it has a Folder of its own.
	HooksInMainWorktree bool
	// Skill is the skill file.
	Skill string
	// SkillFolder, if set, holds Skill in place of Folder. It lies in the project
	// or the user's home, and other hosts may read it too.
	SkillFolder string
	// Transcripts are the patterns that its transcripts match, in the user's folder.
	Transcripts []string
	// HistoryFolder, if set, returns the folder that has those in its place.
	HistoryFolder func() (string, error)
	// Events are the hooks to register.
	Events []Registration
	// Timeout is how long the host waits for a hook; its settings count that
	// in TimeoutUnit.
	Timeout, TimeoutUnit time.Duration
	// AllowsComments is set if the host reads settings that have comments.
	AllowsComments bool
	// StrictInProject is set if it reads a project's settings and servers only as
	// plain JSON, with no byte order mark, whatever it allows in the user's.
	StrictInProject bool
	// Trust, if it has a File, lists the only projects whose hooks the host runs.
	Trust Trust
	// OffSwitch, if it has Keys, turns every hook off.
	OffSwitch Switch
	// DisabledList leads to a list of the hooks that are turned off, each by its
	// name or else its command. The lists of all files count.
	DisabledList []string
	// BlocksOnShellError is set if the host takes its shell's failure to start a
	// hook for a denial. Outside Windows, that shell must be bash.
	BlocksOnShellError bool
	// BlocksOnAnyError names an event at which the host takes any status but 0 for a denial.
	BlocksOnAnyError string
	// ProjectServers and UserServers are where each scope lists MCP servers.
	ProjectServers, UserServers ServerList
	// ServerShape is the form of an entry there, if the file is JSON.
	ServerShape ServerShape
	// ServerOffSwitch, if it has Keys, turns such an entry off.
	ServerOffSwitch Switch
	// DisabledServers leads to a list, in any of the settings, of the servers that are turned off.
	DisabledServers []string
	// ServerStamp is a key that the host adds to such a file when it reads it.
	ServerStamp string
	// ServerLock, added to the path of such a file, names the folder that the
	// host makes as a lock while it writes there. Empty means none.
	ServerLock string
	// Allow is how the host is told to call rlhf's tools without asking, if it can be.
	Allow Allowance
	// StatusLine is where it is told of a command for its status bar.
	StatusLine StatusLine
}

// ServerShape is how an MCP server's entry differs from a "command" and its "args".
type ServerShape struct {
	// CommandList is set if "command" is a list of the program and its arguments.
	CommandList bool
	// Fields are the others that an entry needs.
	Fields map[string]any
}

// RulePlaces are patterns of instruction files.
type RulePlaces struct {
	// Anywhere count at the top of a project, and in any folder for that folder.
	Anywhere []string
	// Top count only at its top, Above in the folders that hold it, and User in
	// the user's configuration folder.
	Top, Above, User []string
}

// Trust locates a list of folders. Each counts for all below it, and a main
// worktree for its linked ones.
type Trust struct {
	// File is in the user's folder, and has the list under Key.
	File, Key string
	// Env names a variable that trusts every folder if it is "true".
	Env string
}

// Switch is a setting, and the value at which it acts.
type Switch struct {
	Keys []string
	When bool
}

// Allowance is either a Rule in a List, or a Key in the server's entry.
type Allowance struct {
	// List leads to a list in the settings that hold the hooks.
	List []string
	Rule string
	// File, if set, is in the user's folder and has List in their place. ProjectKey may be among its keys.
	File string
	// Entry, if set, is a JSON object that is listed in place of Rule.
	Entry string
	// Alike are other rules, or values of the Key, that allow the learn tool.
	Alike []string
	// Overruling names the lists beside List that win over it.
	Overruling []string

	Key   string
	Value any
	// Asking is the value that makes the host ask, for one that does not unless
	// it is told to. A new entry then has Value.
	Asking any
}

// ServerList locates a table of MCP servers, which maps a name to a command
// and its args.
type ServerList struct {
	// File is in the scope's configuration folder, unless InHome puts it in the
	// user's home or, where FolderEnv is set, in that folder.
	File   string
	InHome bool
	// HiddenBy is a file at the top of a project which, if it exists, is read instead.
	HiddenBy string
	// Keys lead from the top of the file to the table.
	Keys []string
}

// ProjectKey stands for the project's path among the Keys of a ServerList.
const ProjectKey = "{project}"

// Registration is one event to hook, under the host's name for it.
type Registration struct {
	Event string
	// Matcher limits a tool event to some tools; empty means all.
	Matcher string
	// FormerMatchers are the narrower ones that earlier versions of init wrote.
	FormerMatchers []string
	// Timeout, if set, replaces that of the Setup.
	Timeout time.Duration
}
