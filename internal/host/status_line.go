package host

import (
	"cmp"
	"encoding/json"
	"io"
)

// StatusLine locates the setting by which a host shows a command's output
// below its prompt. A host with no Key has none.
type StatusLine struct {
	Key string
	// ProjectFiles and UserFiles are the settings that may hold it. The first of
	// each is the one that init writes, and a project's wins over the user's.
	ProjectFiles, UserFiles []string
}

// Status is what a host tells that command.
type Status struct {
	Session string
	// Dir is where the session works, and StartDir where it began, if the host says.
	Dir, StartDir string
}

// ReadStatus reads one JSON value, in the form that all such hosts share. What
// it does not understand stays empty.
func ReadStatus(r io.Reader) Status {
	const most = 1 << 20
	var given struct {
		Session   string `json:"session_id"`
		Dir       string `json:"cwd"`
		Workspace struct {
			Dir      string `json:"current_dir"`
			StartDir string `json:"project_dir"`
		} `json:"workspace"`
	}
	_ = json.NewDecoder(io.LimitReader(r, most)).Decode(&given)
	return Status{given.Session, cmp.Or(given.Workspace.Dir, given.Dir), given.Workspace.StartDir}
}
