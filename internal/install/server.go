package install

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
)

const (
	serverName    = "rlhf"
	serverCommand = "mcp"
	serverWhat    = "MCP server"
)

// serverEntry is what a scope's file says of rlhf, in either format.
type serverEntry struct {
	path, program string
	// plain marks the form that init writes. Any other is a person's own work.
	exists, plain bool
	// allowed is set if the entry lets its tools be called without a prompt.
	allowed bool
	file    serverFile
	// idle, if set, says why the host does not start it, and fix what to do.
	idle, fix string
}

// turnedOff notes that a file has something in a place which keeps the server from starting.
func (e *serverEntry) turnedOff(path, what, place string) {
	e.idle, e.fix = path+" turns rlhf's MCP server off", fmt.Sprintf("remove %q from %s in it", what, place)
}

// serverFile edits rlhf's entry, and saves. All but add need a plain entry.
type serverFile interface {
	add() error
	setProgram(program string) error
	setAllowed(allowed bool) error
	remove() error
}

func (in Installer) serverPlace(scope Scope) (path string, keys []string) {
	place, dir := in.Host.Setup().ProjectServers, in.folder(scope)
	if scope == UserScope {
		place = in.Host.Setup().UserServers
	}
	if place.InHome {
		dir = in.Home
	}
	return filepath.Join(dir, place.File), in.withProject(place.Keys)
}

// withProject fills in the project's path among the keys of a setting.
func (in Installer) withProject(keys []string) []string {
	keys = slices.Clone(keys)
	if i := slices.Index(keys, host.ProjectKey); i >= 0 {
		keys[i] = filepath.ToSlash(in.checkout())
	}
	return keys
}

// serversHidden says why the host would not read the project's list of servers, or is empty.
func (in Installer) serversHidden() string {
	name := in.Host.Setup().ProjectServers.HiddenBy
	if _, err := os.Stat(filepath.Join(in.checkout(), name)); name == "" || err != nil {
		return ""
	}
	return in.Host.Setup().Title + " reads the project's servers from " + name + " alone"
}

func (in Installer) findServer(scope Scope) (serverEntry, error) {
	path, keys := in.serverPlace(scope)
	if filepath.Ext(path) == ".toml" {
		return in.findTOMLServer(path, keys, in.folder(scope))
	}
	return in.findJSONServer(path, keys)
}

// serverInUse returns the scope's entry or, if it has none, the user's.
func (in Installer) serverInUse(scope Scope) (serverEntry, Scope, error) {
	entry, err := in.findServer(scope)
	if err == nil && !entry.exists && scope != UserScope {
		return in.serverInUse(UserScope)
	}
	return entry, scope, err
}

// couldHaveWritten reports whether program is a path that some init would write.
func (in Installer) couldHaveWritten(program string) bool {
	return filepath.IsAbs(program) && (isOurName(program) || program == in.Binary)
}

// addServer never fails a set-up, since the hooks work without the server.
func (in Installer) addServer(scope Scope) ([]Change, error) {
	defer in.lockServers(scope)()
	entry, err := in.findServer(scope)
	user, _ := in.findServer(UserScope)
	change := Change{kept, serverWhat, entry.path}
	switch {
	case !entry.exists && !user.exists && scope == ProjectScope && in.serversHidden() != "":
		return skip(serverWhat, in.serversHidden()+"; run `rlhf init --user`", entry.path), nil
	case !entry.exists && in.belongsToTeam(scope, entry.path):
		if !user.exists {
			return skip(serverWhat, committedAdvice, entry.path), nil
		}
		change.Path, err = user.path, nil
	case entry.plain && entry.program != in.Binary:
		change.Verb, err = updated, entry.file.setProgram(in.Binary)
	case err == nil && !entry.exists && !user.exists:
		change.Verb, err = added, entry.file.add()
	}
	if err != nil {
		return skip(serverWhat, err, entry.path), nil
	}
	return []Change{change}, nil
}

func (in Installer) removeServer(scope Scope) ([]Change, error) {
	defer in.lockServers(scope)()
	entry, err := in.findServer(scope)
	switch {
	case err != nil:
		return skip(serverWhat, err, entry.path), nil
	case !entry.exists:
		return nil, nil
	case !entry.plain:
		return []Change{{kept, "edited " + serverWhat, entry.path}}, nil
	}
	return ifDone(entry.file.remove(), Change{removed, serverWhat, entry.path})
}
