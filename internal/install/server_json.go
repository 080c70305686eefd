package install

import (
	"fmt"
	"maps"
	"slices"

	"rlhf/internal/install/jsonedit"
)

// jsonServers is the object in a JSON file that lists MCP servers.
type jsonServers struct {
	nested
	in Installer
}

type serverJSON struct {
	Command any      `json:"command"`
	Args    []string `json:"args,omitempty"`
}

// commandOf returns the program of an entry, and its arguments.
func commandOf(entry jsonedit.Node) (program jsonedit.Node, args []jsonedit.Node) {
	command := entry.Get("command")
	if words := command.Children(); command.IsArray() && len(words) > 0 {
		return words[0], words[1:]
	}
	return command, entry.Get("args").Children()
}

func (in Installer) findJSONServer(path string, keys []string) (serverEntry, error) {
	list, err := loadNested(path, keys)
	if err != nil {
		return serverEntry{path: path}, err
	}
	node := list.container().Get(serverName)
	command, args := commandOf(node)
	program := command.Text()
	plain := len(args) == 1 && args[0].Text() == serverCommand && in.couldHaveWritten(program)
	entry := serverEntry{path: path, program: program, exists: node.Exists(), plain: plain, file: jsonServers{list, in}}
	entry.allowed = node.Get(in.Host.Setup().Allow.Key).IsTrue()
	entry.idle, entry.fix = in.flaw(list.settings)
	if off := in.Host.Setup().ServerOffSwitch; isThrown(off, node) {
		entry.turnedOff(path, off.Keys[0], "rlhf's entry")
	}
	return entry, nil
}

func (l jsonServers) add() error {
	before, err := l.reach(struct{}{})
	if err != nil {
		return err
	}
	if !l.container().IsObject() {
		return fmt.Errorf("%s: %q is not an object", l.path, l.keys[len(l.keys)-1])
	}
	shape, entry := l.in.Host.Setup().ServerShape, serverJSON{l.in.Binary, []string{serverCommand}}
	if shape.CommandList {
		entry = serverJSON{Command: []string{l.in.Binary, serverCommand}}
	}
	if err := l.container().Add(serverName, entry); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(shape.Fields)) {
		if err := l.container().Get(serverName).Add(key, shape.Fields[key]); err != nil {
			return err
		}
	}
	if stamp := l.in.Host.Setup().ServerStamp; stamp != "" && l.doc.Root().Get(stamp).Exists() {
		before[stamp] = "stated"
	}
	return l.in.saveAdded(l.nested, before)
}

func (l jsonServers) setProgram(program string) error {
	command, _ := commandOf(l.container().Get(serverName))
	command.SetText(program)
	return l.save(l.doc.String())
}

func (l jsonServers) setAllowed(allowed bool) error {
	how, node := l.in.Host.Setup().Allow, l.container().Get(serverName)
	node.Remove(node.Get(how.Key))
	if allowed {
		if err := node.Add(how.Key, how.Value); err != nil {
			return err
		}
	}
	return l.save(l.doc.String())
}

func (l jsonServers) remove() error {
	// The host's stamp alone must not keep a file that init made.
	root, stamp := l.doc.Root(), l.in.Host.Setup().ServerStamp
	alone := len(root.Keys()) == 2 && len(l.container().Keys()) == 1
	if stamp != "" && root.Get(stamp).Exists() && alone && l.in.loadEmptyParts(l.settings)[stamp] == "" {
		root.Remove(root.Get(stamp))
	}
	return l.in.saveWithout(l.nested, l.container().Get(serverName))
}
