package install

import "fmt"

// jsonServers is the object in a JSON file that lists MCP servers.
type jsonServers struct {
	nested
	in Installer
}

type serverJSON struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
}

func (in Installer) findJSONServer(path string, keys []string) (serverEntry, error) {
	list, err := loadNested(path, keys)
	if err != nil {
		return serverEntry{path: path}, err
	}
	node := list.container().Get(serverName)
	args, program := node.Get("args").Children(), node.Get("command").Text()
	plain := len(args) == 1 && args[0].Text() == serverCommand && in.couldHaveWritten(program)
	return serverEntry{path, program, node.Exists(), plain, node.Get(in.Host.Setup().Allow.Key).IsTrue(), jsonServers{list, in}}, nil
}

func (l jsonServers) add() error {
	before, err := l.reach(struct{}{})
	if err != nil {
		return err
	}
	if !l.container().IsObject() {
		return fmt.Errorf("%s: %q is not an object", l.path, l.keys[len(l.keys)-1])
	}
	if err := l.container().Add(serverName, serverJSON{l.in.Binary, []string{serverCommand}}); err != nil {
		return err
	}
	return l.in.saveAdded(l.nested, before)
}

func (l jsonServers) setProgram(program string) error {
	l.container().Get(serverName).Get("command").SetText(program)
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

func (l jsonServers) remove() error { return l.in.saveWithout(l.nested, l.container().Get(serverName)) }
