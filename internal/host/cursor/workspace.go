package cursor

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rlhf/internal/disk"
	"rlhf/internal/guard/shell"
	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/words"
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
		if disk.Within(path, root) && len(root) > len(holder) {
			holder = root
		}
	}
	return holder
}

func (w workspace) addCall(event *host.Event, payload gjson.Result) {
	dir := within(w.first(), payload.Get("cwd").Str)
	event.Call = toolCall(payload.Get("tool_name").Str, dir, payload.Get("tool_input"))
}

// share gives an event to each folder that it concerns, whose guards then judge it.
func (w workspace) share(event host.Event) host.Event {
	if len(w) == 1 {
		return event
	}
	roots, runsIn := []string(w), map[string]string{}
	switch event.Kind {
	case host.Prompt, host.Stop:
	case host.PreTool, host.PostTool:
		roots = w.concerned(event.Call, runsIn)
	default:
		return event
	}
	events := make([]host.Event, len(roots))
	for i, root := range roots {
		events[i] = event
		events[i].Dir = root
		for dir, holder := range runsIn {
			if holder != root {
				events[i].Call.Elsewhere = append(events[i].Call.Elsewhere, dir)
			}
		}
	}
	events[0].Others = events[1:]
	return events[0]
}

// concerned returns the folders in which a call runs something or touches a file,
// and notes in runsIn which of them holds the place of each run.
func (w workspace) concerned(call tool.Call, runsIn map[string]string) (roots []string) {
	add := func(root string) {
		if root != "" && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	start := cmp.Or(w.holding(call.Dir), w.first())
	script, _ := shell.ParseCall(call) // what is not understood passes anyway
	for _, run := range script.Runs {
		runsIn[run.Dir] = cmp.Or(w.holding(localPath(run.Dir)), start)
		if !words.Among(run.Program, "cd pushd popd") {
			add(runsIn[run.Dir])
		}
	}
	for _, f := range script.Files {
		add(w.holding(localPath(f.Path)))
	}
	for _, f := range call.Files {
		add(w.holding(within(call.Dir, f.Path)))
	}
	if len(roots) == 0 {
		add(start)
	}
	return roots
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
