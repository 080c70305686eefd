// Package session remembers, from one hook process to the next, what an
// agent's session has been told. It holds ids and offsets, never anyone's words.
package session

import (
	"slices"
	"strings"
	"time"

	"rlhf/internal/disk"
	"rlhf/internal/guard/cue"
	"rlhf/internal/jsonl"
	"rlhf/internal/project"
)

// Session is the state of one session in one project.
type Session struct {
	path    string
	unsaved []change

	// agent is the subagent whose context counts, or "" for the session's own.
	agent string
	// held maps what the context has to the Version that it was given in.
	held     map[string]string
	cued     cuedState
	deferred Deferred
	// journals is their total size when held was last compared with them.
	journals int64
	offset   int64
	topic    []string
	tasks    map[string]*tasks
	guards   guardState
	foreign  bool
	failing  bool
}

// tasks are the lessons for the subagents of one type that were last asked for
// together. A start event does not say which of them it is.
type tasks struct {
	lessons []string
	started bool
}

// change is a line of the session's file. Hooks of one session run side by
// side, so each appends its changes rather than rewriting the state.
type change struct {
	Kind    string   `json:"kind"`
	Lessons []string `json:"lessons,omitempty"`
	Name    string   `json:"name,omitempty"`
	Offset  int64    `json:"offset,omitempty"`
	// Agent is set on a change to a subagent's context.
	Agent string    `json:"agent,omitempty"`
	Keys  []cue.Key `json:"keys,omitempty"`
}

const (
	given       = "given"
	contextLost = "context-lost"
	compared    = "compared"
	readTo      = "read-to"
	topicSet    = "topic"
	delegated   = "delegated"
	started     = "started"
)

const folder = "sessions"

// Open returns a usable Session even with an error; it then starts empty.
func Open(projectRoot, id string) (*Session, error) { return OpenAs(projectRoot, id, "") }

// OpenAs is Open for a subagent, which shares all but its context with the session.
func OpenAs(projectRoot, id, agent string) (*Session, error) {
	s := &Session{held: map[string]string{}, tasks: map[string]*tasks{}}
	if agent != "" {
		s.agent = hashOf(agent)
	}
	path, err := fileOf(projectRoot, id)
	if err != nil {
		return s, err
	}
	s.path = path
	past, err := jsonl.ReadValues[change](s.path)
	for _, c := range past {
		s.apply(c)
	}
	return s, err
}

func fileOf(projectRoot, id string) (string, error) {
	return project.UserPath(folder, hashOf(projectRoot+"\x00"+id)+".jsonl")
}

// SeenIn reports whether a session has left its state in a project.
func SeenIn(projectRoot, id string) bool {
	path, err := fileOf(projectRoot, id)
	return err == nil && id != "" && disk.Exists(path)
}

// Save writes what has changed.
func (s *Session) Save() error {
	if len(s.unsaved) == 0 || s.path == "" {
		return nil
	}
	changes := s.unsaved
	s.unsaved = nil
	return jsonl.NoteValues(s.path, changes...)
}

func (s *Session) record(c change) {
	s.apply(c)
	s.unsaved = append(s.unsaved, c)
}

func (s *Session) apply(c change) {
	s.guards.apply(c)
	s.applyToContext(c)
	switch c.Kind {
	case failing, settled:
		s.failing = c.Kind == failing
	case compared:
		s.journals = c.Offset
	case foreignPrompt:
		s.foreign = true
	case readTo:
		s.offset = c.Offset
	case topicSet:
		s.topic = c.Lessons
	case delegated:
		if waiting := s.tasks[c.Name]; waiting == nil || waiting.started {
			s.tasks[c.Name] = &tasks{}
		}
		s.tasks[c.Name].lessons = union(s.tasks[c.Name].lessons, c.Lessons)
	case started:
		if waiting := s.tasks[c.Name]; waiting != nil {
			waiting.started = true
		}
	}
}

func (s *Session) applyToContext(c change) {
	if c.Kind == turnStarted {
		s.cued = cuedState{}
	}
	if c.Agent != s.agent {
		return
	}
	s.cued.apply(c)
	s.deferred.apply(c)
	switch c.Kind {
	case given:
		for _, version := range c.Lessons {
			id, _, _ := strings.Cut(version, "@")
			s.held[id] = version
		}
	case contextLost:
		clear(s.held)
	}
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, id := range second {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
	}
	return all
}

// Holds reports whether the agent's context has a note, or this Version of a lesson.
func (s *Session) Holds(version string) bool {
	id, _, _ := strings.Cut(version, "@")
	return s.held[id] == version || s.held[id] == id
}

// HeldSince returns the ids of the lessons that the context has, unless the
// journals have the size that they had at the last call.
func (s *Session) HeldSince(journals int64) (ids []string) {
	if journals == s.journals {
		return nil
	}
	s.record(change{Kind: compared, Offset: journals})
	for id, version := range s.held {
		if version != id {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Give notes that the agent's context now has these notes, or Versions of lessons.
func (s *Session) Give(versions ...string) {
	if len(versions) > 0 {
		s.record(change{Kind: given, Lessons: versions, Agent: s.agent})
	}
}

// LoseContext notes that the context was compacted or cleared.
func (s *Session) LoseContext() {
	if len(s.held)+len(s.guards.reminded) > 0 {
		s.record(change{Kind: contextLost})
	}
}

// TranscriptOffset is how much of the transcript has been read.
func (s *Session) TranscriptOffset() int64 { return s.offset }

// SetTranscriptOffset notes how much of the transcript has been read.
func (s *Session) SetTranscriptOffset(offset int64) {
	if offset != s.offset {
		s.record(change{Kind: readTo, Offset: offset})
	}
}

// SetTopic notes the lessons that bear on the latest prompt.
func (s *Session) SetTopic(ids []string) {
	if !slices.Equal(ids, s.topic) {
		s.record(change{Kind: topicSet, Lessons: ids})
	}
}

// Delegate notes the lessons that bear on a task given to a subagent.
func (s *Session) Delegate(agentType string, ids []string) {
	s.record(change{Kind: delegated, Name: agentType, Lessons: ids})
}

// StartSubagent returns the lessons for its task, then those for the prompt
// that the task serves.
func (s *Session) StartSubagent(agentType string) []string {
	for _, name := range []string{agentType, ""} {
		if waiting := s.tasks[name]; waiting != nil {
			s.record(change{Kind: started, Name: name})
			return union(waiting.lessons, s.topic)
		}
	}
	return s.topic
}

// keepFor is how long after its last use a session may still be resumed.
const keepFor = 30 * 24 * time.Hour

// Sweep removes the state of sessions that ended long ago.
func Sweep(now time.Time) error {
	dir, err := project.UserPath(folder)
	if err != nil {
		return err
	}
	disk.Sweep(dir, now.Add(-keepFor))
	return nil
}
