package host

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/guard/tool"
	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

// History reads an agent's past sessions. Readers are given text, as
// words.Decode returns it.
type History interface {
	// Transcripts lists the transcripts of every project.
	Transcripts() ([]string, error)
	// Dirs yields the working directories of a transcript, in order and far
	// faster than Replay. It may yield one more than once.
	Dirs(transcript io.Reader) iter.Seq[string]
	// Replay visits all that a person typed, oldest first.
	Replay(transcript io.Reader, visit func(Utterance)) (Skipped, error)
	// Calls visits the agent's tool calls, oldest first, with their ids.
	Calls(transcript io.Reader, visit func(id string, call tool.Call)) error
}

// Archive is a History whose sessions are not files. A database's driver must
// be opened by its name, since hooks import every host.
type Archive interface {
	// Sessions lists those of every project, beside any Transcripts.
	Sessions() ([]Archived, error)
}

// Archived is a session in an Archive.
type Archived struct {
	// Name stands for the session where a file's path would. It never changes.
	Name string
	// Size is about that of the text. It or Modified changes when the session does.
	Size     int64
	Modified time.Time
	// Open returns the text that the History's readers take.
	Open func() (io.ReadCloser, error)
}

// Skipped counts the lines of a transcript that could not be used.
type Skipped struct {
	// Cut lines are not whole, or are too long; Unknown ones are of no known kind.
	Cut     int `json:"cut"`
	Unknown int `json:"unknown"`
}

// EachObject visits a transcript's lines until visit returns false, and counts
// those that are cut.
func (s *Skipped) EachObject(transcript io.Reader, visit func(gjson.Result) (more bool)) error {
	for line, err := range jsonl.Lines(transcript) {
		if err != nil {
			return err
		}
		text := bytes.TrimSpace(line.Bytes)
		if len(text) == 0 && !line.TooLong {
			continue
		}
		if object, err := WholeObject(text); err != nil {
			s.Cut++
		} else if !visit(object) {
			break
		}
	}
	return nil
}

// CallPayload gives a recorded call the shape that it had in its hook.
func CallPayload(name, dir string, input gjson.Result) gjson.Result {
	return gjson.Parse(fmt.Sprintf(`{"tool_name":%s,"cwd":%s,"tool_input":%s}`, gjson.AppendJSONString(nil, name), gjson.AppendJSONString(nil, dir), input.Raw))
}

// UserFolder returns the folder of the agent's own files.
func UserFolder(setup Setup) (string, error) {
	if folder := os.Getenv(setup.FolderEnv); folder != "" {
		return folder, nil
	}
	folder := cmp.Or(setup.UserFolder, setup.Folder)
	if parent := os.Getenv(setup.ParentEnv); parent != "" {
		return filepath.Join(parent, filepath.Base(folder)), nil
	}
	if home := os.Getenv(setup.HomeEnv); home != "" {
		return filepath.Join(home, folder), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the folder of %s: %w", setup.Title, err)
	}
	return filepath.Join(home, folder), nil
}

// HistoryFolder returns the folder in which the Setup's Transcripts lie.
func HistoryFolder(setup Setup) (string, error) {
	if setup.HistoryFolder != nil {
		return setup.HistoryFolder()
	}
	return UserFolder(setup)
}

// ParseTime reads a time as histories write it, or returns the zero time. One
// with no zone is local.
func ParseTime(text string) time.Time {
	for _, clock := range []string{"2006-01-02T15:04:05", "2006-01-02 15:04:05", "2006-01-02 15:04", "1/2/2006, 3:04:05 PM"} {
		for _, zone := range []string{"Z07:00", "Z0700", ""} {
			if at, err := time.ParseInLocation(clock+zone, text, time.Local); err == nil {
				return at.UTC()
			}
		}
	}
	return time.Time{}
}

// ActionOf returns what a Turn keeps of a call. It is a copy, or the turn would
// keep the call's whole line alive.
func ActionOf(call tool.Call) lesson.Action {
	done := lesson.Action{Tool: strings.Clone(call.Name), Command: TurnText(call.Command)}
	if len(call.Files) > 0 {
		done.Path = strings.Clone(words.Clip(call.Files[0].Path, MaxTurnChars))
	}
	return done
}

// Conversation follows a session from its start, and knows at each point the
// Turn that a person's next words would answer.
type Conversation struct {
	turn  lesson.Turn
	calls []toolCall
	// request is the latest prompt, until the agent answers it. Meanwhile the
	// person is still reacting to the turn before.
	request string
}

type toolCall struct {
	id string
	lesson.Action
}

// keptCalls is more than a Turn shows, since any of several parallel calls may
// be the one that is rejected.
const keptCalls = 64

// Ask notes a prompt, and returns the turn that it answers.
func (c *Conversation) Ask(prompt string) lesson.Turn {
	turn := c.turnUpTo(len(c.calls))
	if turn.Request == "" {
		turn.Request = c.request
	}
	c.request = TurnText(prompt)
	return turn
}

// Say notes the agent's words.
func (c *Conversation) Say(text string) {
	if text = TurnText(text); text != "" {
		c.answer()
		c.turn.Said = text
	}
}

// Do notes a tool call.
func (c *Conversation) Do(id string, action lesson.Action) {
	c.answer()
	c.calls = append(c.calls[max(0, len(c.calls)-keptCalls):], toolCall{id, action})
}

// Interrupt notes that the person stopped the agent.
func (c *Conversation) Interrupt() { c.turn.Interrupted = true }

// Reject notes that the person refused a call, and returns the turn up to it.
func (c *Conversation) Reject(id string) lesson.Turn {
	at := slices.IndexFunc(c.calls, func(call toolCall) bool { return call.id == id })
	if at < 0 {
		return c.turnUpTo(len(c.calls))
	}
	c.calls[at].Rejected = true
	return c.turnUpTo(at + 1)
}

func (c *Conversation) answer() {
	if c.request != "" {
		*c = Conversation{turn: lesson.Turn{Request: c.request}}
	}
	c.turn.Interrupted = false
}

func (c *Conversation) turnUpTo(end int) lesson.Turn {
	turn := c.turn
	for _, call := range c.calls[max(0, end-MaxTurnActions):end] {
		turn.Actions = append(turn.Actions, call.Action)
	}
	return turn
}
