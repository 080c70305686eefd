package main

import (
	"cmp"
	_ "embed" // for the scripts
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"path"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/install"
)

var (
	//go:embed scripts/find.sh
	findScript string
	//go:embed scripts/hook.sh
	hookScript string
	//go:embed scripts/mcp.sh
	serverScript string
)

// Paths in a plugin's root.
const (
	hookFile   = "hooks/hook.sh"
	serverFile = "hooks/mcp.sh"
)

// files maps a path with slashes to its text.
type files map[string]string

type object = map[string]any

// commonFiles are those that every host looks for in the same place. handler
// says how the host starts hookFile.
func commonFiles(h host.Host, handler object) files {
	setup, events := h.Setup(), object{}
	for _, r := range setup.Events {
		entry := object{"type": "command", "timeout": int64(cmp.Or(r.Timeout, setup.Timeout) / setup.TimeoutUnit)}
		maps.Copy(entry, handler)
		group := object{"hooks": []object{entry}}
		if r.Matcher != "" {
			group["matcher"] = r.Matcher
		}
		events[r.Event] = []object{group}
	}
	return files{host.PluginHooks: asJSON(object{"hooks": events}), hookFile: script(h, hookScript), setup.Skill: install.PluginSkill()}
}

// sourced runs hookFile in the host's own shell, which saves starting another.
// Without `command`, a missing file would end sh with 2, and block the prompt.
func sourced(root string) string {
	return fmt.Sprintf(`command . "%s/%s"; exit 1`, root, hookFile)
}

func script(h host.Host, body string) string {
	const header = "# shellcheck shell=sh\n# Written by `go run ./packaging/plugins`.\n\n"
	programs := `"` + strings.Join(install.PluginPrograms(), `" "`) + `"`
	return strings.NewReplacer("{{host}}", h.Name(), "{{programs}}", programs, "\r\n", "\n").Replace(header + findScript + "\n" + body)
}

// manifest has a version that changes with the content, since a host updates
// its copy only for a new version.
func manifest(content files, more object) string {
	all := object{"name": host.PluginName, "description": description}
	maps.Copy(all, more)
	all["version"] = fmt.Sprintf("1.0.0+%08x", crc32.ChecksumIEEE([]byte(asJSON(content)+asJSON(all))))
	return asJSON(all)
}

func (f files) under(root string) files {
	moved := files{}
	for name, text := range f {
		moved[path.Join(root, name)] = text
	}
	return moved
}

func asJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // it holds only maps, lists, text and numbers
	return text.String()
}
