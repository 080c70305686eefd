package opencode

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/store"
)

// databases matches that of each release channel.
const databases = "opencode*.db"

// A session with a parent is a subagent's, whose prompts an agent wrote.
const listSessions = `
SELECT json_object('session', json_object('id', id, 'directory', directory), 'updated', time_updated,
	'messages', (SELECT count(*) FROM message WHERE session_id = session.id))
FROM session WHERE parent_id IS NULL`

// Tools' output and the diffs of a turn are most of a session, and none of it is needed.
const listMessages = `
SELECT json_object(
	'info', iif(data ->> 'role' = 'user', json_remove(data, '$.summary'), data) -> '$',
	'parts', (
		SELECT json_group_array(json_remove(data, '$.state.output', '$.state.metadata', '$.state.attachments') ORDER BY id)
		FROM part WHERE message_id = message.id AND CASE WHEN json_valid(data) THEN data ->> 'type' IN ('text', 'tool') END
	) -> '$')
FROM message WHERE session_id = ? AND json_valid(data) ORDER BY time_created, id`

// usualMessageBytes turns a count of messages into a size.
const usualMessageBytes = 1 << 10

// dataFolder is the same on every system.
func dataFolder() (string, error) {
	return host.UserFolder(host.Setup{Title: "OpenCode", UserFolder: ".local/share/opencode", ParentEnv: "XDG_DATA_HOME"})
}

func (h Host) databases() ([]string, error) {
	paths, err := host.FindTranscripts(h.Setup())
	if chosen := os.Getenv("OPENCODE_DB"); chosen != "" && err == nil {
		if folder, _ := dataFolder(); !filepath.IsAbs(chosen) {
			chosen = filepath.Join(folder, chosen)
		}
		if !slices.Contains(paths, chosen) {
			paths = append(paths, chosen)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular() || info.Size() == 0
	}), err
}

// Sessions lists those that a person spoke in. A database that cannot be read
// stands as one session that fails, so that it holds up no other.
func (h Host) Sessions() (sessions []host.Archived, _ error) {
	paths, err := h.databases()
	for _, path := range paths {
		fault := store.ReadForeign(path, listSessions, func(header string) {
			row := gjson.Parse(header)
			id := row.Get("session.id").Str
			sessions = append(sessions, host.Archived{
				Name: path + "#" + id, Size: row.Get("messages").Int() * usualMessageBytes, Modified: time.UnixMilli(row.Get("updated").Int()),
				Open: func() (io.ReadCloser, error) { return openSession(path, id, header), nil },
			})
		})
		if fault != nil {
			fault = fmt.Errorf("read OpenCode's sessions: %w", fault)
			sessions = append(sessions, host.Archived{Name: path, Open: func() (io.ReadCloser, error) { return nil, fault }})
		}
	}
	return sessions, err
}

// openSession reads no message for a caller that wants only the header.
func openSession(path, id, header string) io.ReadCloser {
	messages := &lateReader{fill: func(text *bytes.Buffer) error {
		return store.ReadForeign(path, listMessages, func(line string) { text.WriteString(line + "\n") }, id)
	}}
	return io.NopCloser(io.MultiReader(bytes.NewBufferString(header+"\n"), messages))
}

// lateReader gets its text at the first read.
type lateReader struct {
	fill  func(*bytes.Buffer) error
	text  bytes.Buffer
	fault error
}

func (r *lateReader) Read(p []byte) (int, error) {
	if r.fill != nil {
		r.fault, r.fill = r.fill(&r.text), nil
	}
	n, err := r.text.Read(p)
	if errors.Is(err, io.EOF) && r.fault != nil {
		err = r.fault
	}
	return n, err
}
