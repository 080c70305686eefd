package cursor

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// Transcripts leaves out those of subagents, in which nobody types.
func (h Host) Transcripts() ([]string, error) {
	paths, err := host.FindTranscripts(h.Setup())
	return withoutSubagents(paths), err
}

// Dirs yields the project, which only the transcript's path tells.
func (Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		var first entry
		_ = new(host.Skipped).EachObject(transcript, func(object gjson.Result) bool { // what cannot be read has none
			first = entry{object}
			return first.endsTurn()
		})
		if first.role() != "" && !first.Get("type").Exists() {
			yield(projectOf(host.PathOf(transcript)))
		}
	}
}

// Replay visits the prompts.
func (Host) Replay(transcript io.Reader, visit func(host.Utterance)) (skipped host.Skipped, _ error) {
	path := host.PathOf(transcript)
	session, dir := sessionOf(path), projectOf(path)
	var talk host.Conversation
	var latest time.Time
	count := 0
	err := skipped.EachObject(transcript, func(object gjson.Result) bool {
		e := entry{object}
		if e.role() == "" && !e.endsTurn() {
			skipped.Unknown++
		}
		if text, at := e.typed(); text != "" {
			undated := at.IsZero()
			// A stamp has no seconds, and prompts must keep their order.
			if at = cmp.Or(at, latest); !at.IsZero() && !at.After(latest) {
				at = latest.Add(time.Millisecond)
			}
			latest = at
			count++
			id := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, session, count, text)))
			visit(host.Utterance{ID: id, At: at, Undated: undated, Text: text, Via: lesson.ViaPrompt, Turn: talk.Ask(text), Session: session, Dir: dir})
		}
		e.follow(&talk)
		return true
	})
	return skipped, err
}

// Calls numbers the calls, which have no ids of their own.
func (Host) Calls(transcript io.Reader, visit func(string, tool.Call)) error {
	path := host.PathOf(transcript)
	session, dir, count := sessionOf(path), projectOf(path), 0
	return new(host.Skipped).EachObject(transcript, func(object gjson.Result) bool {
		for _, call := range (entry{object}).calls(dir) {
			count++
			visit(fmt.Sprint(session, "-", count), call)
		}
		return true
	})
}

func sessionOf(transcript string) string {
	return strings.TrimSuffix(filepath.Base(transcript), ".jsonl")
}
