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

// tomlServers is a TOML file that lists MCP servers. It is edited as text, one
// whole table at a time, so that all else stays as it is.
type tomlServers struct {
	textFile
	keys  []string
	allow host.Allowance
	// folder goes with the file, if it holds nothing else.
	folder, binary string
	entry          serverEntry
}

func (in Installer) findTOMLServer(path string, keys []string, folder string) (serverEntry, error) {
	file, err := readText(path)
	if err != nil {
		return serverEntry{path: path}, err
	}
	l := &tomlServers{textFile: file, keys: append(keys, serverName), allow: in.Host.Setup().Allow, folder: folder, binary: in.Binary}
	table, err := l.tableIn(l.text)
	if err != nil {
		return serverEntry{path: path}, fmt.Errorf("%s does not parse: %w", path, err)
	}
	program, _ := table["command"].(string)
	approval, set := table[l.allow.Key].(string)
	l.entry = serverEntry{path: path, program: program, exists: table != nil, file: l}
	l.entry.allowed = l.entry.exists && (!set || approval == l.allow.Value || slices.Contains(l.allow.Alike, approval))
	if table["enabled"] == false {
		l.entry.turnedOff(path, "enabled", "rlhf's entry")
	}
	written, _ := l.tableIn(l.current())
	l.entry.plain = in.couldHaveWritten(program) && strings.Contains(l.text, l.current()) && len(table) == len(written)
	return l.entry, nil
}

// tableIn returns rlhf's table, or nil.
func (l *tomlServers) tableIn(text string) (table map[string]any, err error) {
	err = toml.Unmarshal([]byte(text), &table)
	for _, key := range l.keys {
		table, _ = table[key].(map[string]any)
	}
	return table, err
}

// current is the entry as init would have written it.
func (l *tomlServers) current() string { return l.table(l.entry.program, l.entry.allowed) }

func (l *tomlServers) table(program string, allowed bool) string {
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
	return strings.ReplaceAll(text, "\n", newlineOf(l.text))
}

func (l *tomlServers) add() error {
	text := withTable(l.text, l.table(l.binary, true))
	if _, err := l.tableIn(text); err != nil {
		return fmt.Errorf("a table cannot be added to %s as it is written; add %s = { command = %q, args = [\"mcp\"] } to it by hand", l.keys[0], serverName, l.binary)
	}
	return l.save(text)
}

func (l *tomlServers) setProgram(program string) error {
	return l.save(strings.Replace(l.text, l.current(), l.table(program, l.entry.allowed), 1))
}

func (l *tomlServers) setAllowed(allowed bool) error {
	return l.save(strings.Replace(l.text, l.current(), l.table(l.entry.program, allowed), 1))
}

func (l *tomlServers) remove() error {
	before, after, _ := strings.Cut(l.text, l.current())
	if newline := newlineOf(l.text); after == "" || strings.HasSuffix(before, newline+newline) {
		before = strings.TrimSuffix(before, newline)
	}
	if before+after == "" && !isLink(l.path) {
		return removeUpTo(l.path, filepath.Dir(l.folder))
	}
	return l.save(before + after)
}
