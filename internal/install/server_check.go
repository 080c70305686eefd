package install

import (
	"fmt"
	"strings"
)

const serverCheck = "mcp"

// checkServer examines the entry that the host uses: the project's, or else
// the user's. The hooks work without one, so its absence is only a warning.
func (in Installer) checkServer(files []*settings) Check {
	title := in.Host.Setup().Title
	entry, scope, err := in.serverInUse(ProjectScope)
	if why := in.serversHidden(); why != "" {
		if entry, scope, err = in.serverInUse(UserScope); err == nil && !entry.exists {
			return Check{serverCheck, Warning, why, "run `rlhf init --user`"}
		}
	}
	for _, s := range files {
		keys := in.Host.Setup().DisabledServers
		if _, listed := findRule(s.doc.Root().At(keys...), serverName); listed && !in.ignores(s) {
			entry.turnedOff(s.path, serverName, strings.Join(keys, "."))
		}
	}
	switch {
	case err != nil:
		return Check{serverCheck, Warning, err.Error(), "correct the file, then run `rlhf init`"}
	case !entry.exists:
		own, _ := in.serverPlace(ProjectScope)
		return Check{serverCheck, Warning, "the MCP server is not registered with " + title + " for this project", in.howToRegister(own)}
	case entry.idle != "":
		return Check{serverCheck, Warning, entry.idle, entry.fix}
	case !entry.plain:
		return passed(serverCheck, entry.path+" has an entry for rlhf that init did not write")
	}
	if status, fault := in.judgeProgram(entry.program); status != OK {
		return Check{serverCheck, status, fmt.Sprintf("%s starts %s, which %s", entry.path, entry.program, fault), "run " + in.initCommand(in.settingsPaths(scope)[0])}
	}
	return passed(serverCheck, fmt.Sprintf("the MCP server is registered with %s, in %s", title, entry.path))
}
