package opencode

import (
	"io"
	"iter"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// A transcript is a session as the database gives it: a line {"session"}, and
// then a line for each message.

// Transcripts returns none: see Sessions.
func (Host) Transcripts() ([]string, error) { return nil, nil }

// LastTurn has no file to read. The plugin sends the turn with the prompt.
func (Host) LastTurn(_, _ string) (lesson.Turn, error) { return lesson.Turn{}, nil }

// Unhooked finds none: the plugin hears all that is typed.
func (Host) Unhooked(_ string, offset int64) ([]host.Utterance, int64, error) {
	return nil, offset, nil
}

// Dirs yields the folder that the first line names.
func (Host) Dirs(transcript io.Reader) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = new(host.Skipped).EachObject(transcript, func(line gjson.Result) bool { // Replay reports a fault
			if dir := line.Get("session.directory").Str; dir != "" {
				yield(dir)
			}
			return false
		})
	}
}

// Replay visits the prompts, and what was typed while rejecting a call.
func (Host) Replay(transcript io.Reader, visit func(host.Utterance)) (host.Skipped, error) {
	return (&replay{heard: func(_ string, said host.Utterance) { visit(said) }}).read(transcript)
}

// Calls visits the agent's tool calls.
func (Host) Calls(transcript io.Reader, visit func(id string, call tool.Call)) error {
	_, err := (&replay{called: visit}).read(transcript)
	return err
}

func (r *replay) read(transcript io.Reader) (skipped host.Skipped, _ error) {
	err := skipped.EachObject(transcript, func(line gjson.Result) bool {
		if session := line.Get("session"); session.IsObject() {
			r.session, r.dir = session.Get("id").Str, session.Get("directory").Str
		} else if !r.add(line) {
			skipped.Unknown++
		}
		return true
	})
	return skipped, err
}
