package cursor

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

const projectVariable = "CURSOR_PROJECT_DIR"

// workspace is the folders that a window has open.
type workspace []string

func workspaceOf(payload gjson.Result) (roots workspace) {
	for _, root := range payload.Get("workspace_roots").Array() {
		if root.Str != "" {
			roots = append(roots, localPath(root.Str))
		}
	}
	if len(roots) == 0 {
		return workspace{localPath(cmp.Or(payload.Get("cwd").Str, os.Getenv(projectVariable)))}
	}
	return roots
}

// first is the folder that a prompt is about, since its payload names none.
func (w workspace) first() string { return w[0] }

// holding returns the innermost folder that holds a path, or "".
func (w workspace) holding(path string) (holder string) {
	for _, root := range w {
		if rel, err := filepath.Rel(root, path); err == nil && filepath.IsLocal(rel) && len(root) > len(holder) {
			holder = root
		}
	}
	return holder
}

// addCall gives a call to the folder that it works in, whose guards then judge it.
func (w workspace) addCall(event *host.Event, payload gjson.Result) {
	dir := within(w.first(), payload.Get("cwd").Str)
	event.Call = toolCall(payload.Get("tool_name").Str, dir, payload.Get("tool_input"))
	place := event.Call.Dir
	if len(event.Call.Files) > 0 {
		place = within(place, event.Call.Files[0].Path)
	}
	event.Dir = cmp.Or(w.holding(place), w.first())
}

// serverDir returns the project of an MCP server that the editor started, which
// it does in the user's home. It separates several folders with commas.
func serverDir() string {
	folders := os.Getenv("WORKSPACE_FOLDER_PATHS")
	for end := range len(folders) + 1 {
		if end < len(folders) && folders[end] != ',' {
			continue
		}
		if dir := localPath(folders[:end]); isFolder(dir) {
			return dir
		}
	}
	return ""
}

// within resolves a path that may be relative, or empty.
func within(dir, path string) string {
	if path = localPath(path); filepath.IsAbs(path) || hasDrive(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// localPath turns /c:/x, which is how the editor names a folder on Windows, into C:/x.
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); hasDrive(rest) {
		return filepath.FromSlash(strings.ToUpper(rest[:1]) + rest[1:])
	}
	return path
}

func hasDrive(path string) bool {
	if len(path) < len("c:/") || path[1] != ':' || path[2] != '/' && path[2] != '\\' {
		return false
	}
	return 'a' <= path[0] && path[0] <= 'z' || 'A' <= path[0] && path[0] <= 'Z'
}
