package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
)

const (
	serverName    = "rlhf"
	serverCommand = "mcp"
	serverWhat    = "MCP server"
)

// serverList is the object in a JSON file that lists a scope's MCP servers.
type serverList struct{ nested }

type serverJSON struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func (in Installer) servers(scope Scope) host.ServerList {
	if scope == UserScope {
		return in.Host.Setup().UserServers
	}
	return in.Host.Setup().ProjectServers
}

func (in Installer) serverPlace(scope Scope) (path string, keys []string) {
	place, dir := in.servers(scope), in.folder(scope)
	if place.InHome {
		dir = in.Home
	}
	keys = slices.Clone(place.Keys)
	if i := slices.Index(keys, host.ProjectKey); i >= 0 {
		keys[i] = filepath.ToSlash(in.checkout())
	}
	return filepath.Join(dir, place.File), keys
}

func (in Installer) loadServers(scope Scope) (serverList, error) {
	list, err := loadNested(in.serverPlace(scope))
	return serverList{list}, err
}

func (l serverList) entry() jsonedit.Node { return l.container().Get(serverName) }

func (l serverList) program() string { return l.entry().Get("command").Text() }

// isPlain reports whether the entry has the form that init writes. Any other
// is a person's own work.
func (l serverList) isPlain(binary string) bool {
	args, program := l.entry().Get("args").Children(), l.program()
	return len(args) == 1 && args[0].Text() == serverCommand && filepath.IsAbs(program) && (isOurName(program) || program == binary)
}

// addServer never fails a set-up, since the hooks work without the server.
func (in Installer) addServer(scope Scope) ([]Change, error) {
	path, _ := in.serverPlace(scope)
	ensure := in.ensureServer
	if isTOML(path) {
		ensure = in.ensureTOMLServer
	}
	if entry, _ := in.findServer(scope); !entry.exists && in.belongsToTeam(scope, path) {
		if user, _ := in.findServer(UserScope); user.exists {
			return []Change{{kept, serverWhat, user.path}}, nil
		}
		return []Change{{skipped, serverWhat + " (" + committedAdvice + ")", path}}, nil
	}
	action, err := ensure(scope)
	if err != nil {
		return []Change{{skipped, fmt.Sprintf("%s (%v)", serverWhat, err), path}}, nil
	}
	return []Change{{action, serverWhat, path}}, nil
}

func (in Installer) ensureServer(scope Scope) (action string, err error) {
	defer in.lockServers(scope)()
	list, err := in.loadServers(scope)
	if err != nil {
		return "", err
	}
	if list.entry().Exists() {
		if !list.isPlain(in.Binary) || list.program() == in.Binary {
			return kept, nil
		}
		list.entry().Get("command").SetText(in.Binary)
		return updated, list.save(list.doc.String())
	}
	if user, err := in.loadServers(UserScope); err == nil && user.entry().Exists() {
		return kept, nil
	}
	before, err := list.reach(struct{}{})
	if err != nil {
		return "", err
	}
	if !list.container().IsObject() {
		return "", fmt.Errorf("%s: %q is not an object", list.path, list.keys[len(list.keys)-1])
	}
	if err := list.container().Add(serverName, serverJSON{in.Binary, []string{serverCommand}}); err != nil {
		return "", err
	}
	return added, in.saveAdded(list.nested, before)
}

// serverEntry is what a scope's file says of rlhf, in either format.
type serverEntry struct {
	path, program string
	// plain marks the form that init writes.
	exists, plain bool
	// allowed is set if the entry lets its tools be called without a prompt.
	allowed bool
}

func (in Installer) findServer(scope Scope) (serverEntry, error) {
	path, _ := in.serverPlace(scope)
	if isTOML(path) {
		list, err := in.loadTOMLServers(scope)
		return list.entry, err
	}
	list, err := in.loadServers(scope)
	if err != nil {
		return serverEntry{path: path}, err
	}
	allowed := list.entry().Get(in.Host.Setup().Allow.Key).IsTrue()
	return serverEntry{path, list.program(), list.entry().Exists(), list.isPlain(in.Binary), allowed}, nil
}

func (in Installer) removeServer(scope Scope) ([]Change, error) {
	defer in.lockServers(scope)()
	entry, err := in.findServer(scope)
	switch {
	case err != nil:
		return []Change{{skipped, fmt.Sprintf("%s (%v)", serverWhat, err), entry.path}}, nil
	case !entry.exists:
		return nil, nil
	case !entry.plain:
		return []Change{{kept, "edited " + serverWhat, entry.path}}, nil
	case isTOML(entry.path):
		err = in.removeTOMLServer(scope)
	default:
		err = in.removeJSONServer(scope)
	}
	if err != nil {
		return nil, err
	}
	return []Change{{removed, serverWhat, entry.path}}, nil
}

func (in Installer) removeJSONServer(scope Scope) error {
	list, err := in.loadServers(scope)
	if err != nil {
		return err
	}
	return in.saveWithout(list.nested, list.entry())
}
