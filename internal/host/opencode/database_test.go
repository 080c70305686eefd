package opencode

import (
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"testing"

	"rlhf/internal/host"
	_ "rlhf/internal/store/sqlite"
)

const sampleDatabase = `
PRAGMA journal_mode = WAL;
CREATE TABLE session (id, parent_id, directory, time_updated);
CREATE TABLE message (id, session_id, time_created, data);
CREATE TABLE part (id, message_id, data);
INSERT INTO session VALUES ('ses_a', NULL, '/shop', 9), ('ses_child', 'ses_a', '/shop', 9), ('ses_fork', NULL, '/shop', 9);
INSERT INTO message VALUES
	('m3', 'ses_a', 3, '{"role":"user","time":{"created":3}}'),
	('m1', 'ses_a', 1, '{"role":"assistant"}'),
	('m2', 'ses_a', 2, '{"role":'),
	('m4', 'ses_child', 4, '{"role":"user"}'),
	('m5', 'ses_fork', 3, '{"role":"user","time":{"created":3}}');
INSERT INTO part VALUES
	('p2', 'm1', '{"type":"text","text":"I added dayjs."}'),
	('p1', 'm1', '{"type":"text","text":"Looking."}'),
	('p3', 'm1', 'damaged'),
	('p4', 'm3', '{"type":"text","text":"No, use pnpm"}'),
	('p5', 'm4', '{"type":"text","text":"A task"}'),
	('p6', 'm5', '{"type":"text","text":"No, use pnpm"}');`

func TestSessionsAreReadPastDamageWhileOpenCodeRuns(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder := filepath.Join(t.TempDir(), "opencode")
	t.Setenv("XDG_DATA_HOME", filepath.Dir(folder))
	t.Setenv("OPENCODE_DB", "")
	must(os.Mkdir(folder, 0o700))
	must(os.WriteFile(filepath.Join(folder, "opencode-dev.db"), []byte("no database"), 0o600))
	running, err := sql.Open("sqlite", filepath.Join(folder, "opencode.db"))
	must(err)
	defer running.Close()
	_, err = running.ExecContext(t.Context(), sampleDatabase)
	must(err)

	sessions, err := Host{}.Sessions()
	must(err)
	var said []host.Utterance
	faults := 0
	for _, session := range sessions {
		var text io.Reader
		if text, err = session.Open(); err != nil {
			faults++
			continue
		}
		_, err = Host{}.Replay(text, func(u host.Utterance) { said = append(said, u) })
		must(err)
	}
	if faults != 1 || len(said) != 2 {
		t.Fatalf("got %d faults and %+v", faults, said)
	}
	if first := said[0]; first.Text != "No, use pnpm" || first.Turn.Said != "I added dayjs." || first.Dir != "/shop" || first.ID != said[1].ID {
		t.Errorf("got %+v", said)
	}
}
