package install

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/host"
)

func isTOML(path string) bool { return filepath.Ext(path) == ".toml" }

// tomlServers is a TOML file that lists MCP servers. It is edited as text, one
// whole table at a time, so that all else stays as it is.
type tomlServers struct {
	textFile
	keys    []string
	allow   host.Allowance
	newline string
	entry   serverEntry
}

func (in Installer) loadTOMLServers(scope Scope) (list tomlServers, err error) {
	path, keys := in.serverPlace(scope)
	list = tomlServers{keys: append(keys, serverName), allow: in.Host.Setup().Allow, newline: "\n", entry: serverEntry{path: path}}
	if list.textFile, err = readText(path); err != nil {
		return list, err
	}
	if strings.Contains(list.text, "\r\n") {
		list.newline = "\r\n"
	}
	table, err := list.tableIn(list.text)
	if err != nil {
		return list, fmt.Errorf("%s does not parse: %w", path, err)
	}
	program, _ := table["command"].(string)
	list.entry.exists, list.entry.program = table != nil, program
	approval, set := table[list.allow.Key].(string)
	list.entry.allowed = list.entry.exists && (!set || approval == list.allow.Value || slices.Contains(list.allow.Alike, approval))
	if filepath.IsAbs(program) && (isOurName(program) || program == in.Binary) && strings.Contains(list.text, list.current()) {
		written, _ := list.tableIn(list.current())
		list.entry.plain = len(table) == len(written)
	}
	return list, nil
}

// tableIn returns rlhf's table, or nil.
func (l tomlServers) tableIn(text string) (table map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &table)
	for _, key := range l.keys {
		table, _ = table[key].(map[string]any)
	}
	return table, err
}

// current is the entry as init would have written it.
func (l tomlServers) current() string { return l.table(l.entry.program, l.entry.allowed) }

func (l tomlServers) table(program string, allowed bool) string {
	// A JSON string is a TOML string too.
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(program)
	text := fmt.Sprintf("[%s]\ncommand = %sargs = [%q]\n", strings.Join(l.keys, "."), &quoted, serverCommand)
	approval := l.allow.Asking
	if allowed {
		approval = l.allow.Value
	}
	text += fmt.Sprintf("%s = %#v\n", l.allow.Key, approval)
	return strings.ReplaceAll(text, "\n", l.newline)
}

func (in Installer) ensureTOMLServer(scope Scope) (action string, err error) {
	list, err := in.loadTOMLServers(scope)
	if err != nil {
		return "", err
	}
	if list.entry.plain && list.entry.program != in.Binary {
		return updated, list.save(strings.Replace(list.text, list.current(), list.table(in.Binary, list.entry.allowed), 1))
	}
	if user, _ := in.findServer(UserScope); list.entry.exists || user.exists {
		return kept, nil
	}
	table := list.table(in.Binary, true)
	if list.text != "" {
		table = list.newline + table
	}
	if _, err := list.tableIn(list.text + table); err != nil {
		return "", fmt.Errorf("a table cannot be added to %s as it is written; add the server by hand", list.keys[0])
	}
	return added, list.save(list.text + table)
}

func (in Installer) trustTOMLServer(scope Scope, allow bool) error {
	list, err := in.loadTOMLServers(scope)
	if err != nil {
		return err
	}
	return list.save(strings.Replace(list.text, list.current(), list.table(list.entry.program, allow), 1))
}

func (in Installer) removeTOMLServer(scope Scope) error {
	list, err := in.loadTOMLServers(scope)
	if err != nil {
		return err
	}
	before, after, _ := strings.Cut(list.text, list.current())
	if after == "" || strings.HasSuffix(before, list.newline+list.newline) {
		before = strings.TrimSuffix(before, list.newline)
	}
	if before+after == "" && !isLink(list.path) {
		return removeUpTo(list.path, filepath.Dir(in.folder(scope)))
	}
	return list.save(before + after)
}
