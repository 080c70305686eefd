package hosttest

import (
	"os"
	"path/filepath"
	"testing"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/jsonl"
)

// trial is one host in a session of its own.
type trial struct {
	*testing.T
	Fixtures
	host    host.Host
	session Session
}

func onEveryHost(t *testing.T, test func(trial)) {
	for _, h := range hosts.All() {
		t.Run(h.Name(), func(t *testing.T) {
			fixtures, err := For(h.Name())
			c := trial{t, fixtures, h, Session{ID: "session-1", Dir: t.TempDir(), Transcript: filepath.Join(t.TempDir(), "session-1.jsonl")}}
			c.must(err)
			if c.TranscriptIn != nil {
				folder := t.TempDir()
				t.Setenv(h.Setup().FolderEnv, folder)
				c.session.Transcript = c.TranscriptIn(folder, c.session.ID)
				c.must(os.MkdirAll(filepath.Dir(c.session.Transcript), 0o700))
			}
			test(c)
		})
	}
}

func (c trial) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// payload always has a prompt, since a host may ignore a prompt event without one.
func (c trial) payload(kind host.Kind, fields Object) []byte {
	c.Helper()
	payload, err := c.Payload(c.session, kind, with(c.Prompt("Add a greeting"), fields))
	c.must(err)
	return payload
}

func (c trial) parse(kind host.Kind, fields Object) host.Event {
	c.Helper()
	event, err := c.host.Parse(c.payload(kind, fields))
	c.must(err)
	return event
}

func (c trial) render(event host.Event, reply host.Reply) []byte {
	c.Helper()
	stdout, err := c.host.Render(event, reply)
	c.must(err)
	return stdout
}

// heard returns what the agent makes of a reply.
func (c trial) heard(kind host.Kind, reply host.Reply) host.Reply {
	c.Helper()
	return c.Reply(kind, c.render(c.parse(kind, nil), reply))
}

// record writes the session's transcript, and returns it.
func (c trial) record(exchanges []Exchange, more ...Object) []byte {
	c.Helper()
	lines := c.Header(c.session)
	for number, exchange := range exchanges {
		lines = append(lines, c.Lines(c.session, number, exchange)...)
	}
	transcript, err := jsonl.Encode(append(lines, more...)...)
	c.must(err)
	c.must(os.WriteFile(c.session.Transcript, transcript, 0o600))
	return transcript
}
