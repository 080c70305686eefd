package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// indexFile names the schema: a release that changes it builds its own index
// beside the old one, and never has to migrate. So must one that reads more
// of a check, since a foreign check was indexed with no trigger.
const indexFile = IndexDir + "/index-3.sqlite"

// Every cold process parses this schema, so it stays small.
const schema = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE lessons (row INTEGER PRIMARY KEY, id TEXT UNIQUE, status TEXT, fades INT, rank REAL, need INT, scene TEXT, changed INT, unembedded INT, unreviewed INT, body TEXT);
CREATE INDEX lessons_unembedded ON lessons (row) WHERE unembedded;
CREATE INDEX lessons_rank ON lessons (status, fades, rank);
CREATE INDEX lessons_need ON lessons (need, fades, rank) WHERE status = 'active';
CREATE INDEX lessons_changed ON lessons (row) WHERE changed;
CREATE TABLE history (lesson INT, start INT, PRIMARY KEY (lesson, start)) WITHOUT ROWID;
CREATE TABLE used (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE feedback (row INTEGER PRIMARY KEY, id TEXT UNIQUE, digest TEXT, start INT, nth INT, at INT, signal TEXT, machine INT, pending INT);
CREATE INDEX feedback_pending ON feedback (row) WHERE pending;
CREATE TABLE tally (facet TEXT, name TEXT, signal TEXT, count INT, PRIMARY KEY (facet, name, signal)) WITHOUT ROWID;
CREATE TABLE postings (term TEXT PRIMARY KEY, list BLOB);
CREATE TABLE activity (key TEXT PRIMARY KEY, body TEXT);
CREATE TABLE triggers (name TEXT, lesson INT, body TEXT, PRIMARY KEY (name, lesson)) WITHOUT ROWID;
CREATE TABLE cues (key INT, broad INT, worth REAL, lesson INT, version TEXT, PRIMARY KEY (key, broad, worth, lesson)) WITHOUT ROWID;
CREATE TABLE damage (log TEXT, line INT);
INSERT INTO meta VALUES ('state', '{}');`

const emptyTables = `
DELETE FROM meta WHERE key != 'state'; DELETE FROM lessons; DELETE FROM history; DELETE FROM used;
DELETE FROM feedback; DELETE FROM tally; DELETE FROM postings; DELETE FROM activity; DELETE FROM damage; DELETE FROM triggers; DELETE FROM cues;`

// state is how far the index has come. It is saved with every transaction.
type state struct {
	Journal, Feedback, Activity cursor
	// These size the collections that can be searched.
	Lessons, WithRequests, Searchable collection
	Log                               LogCounts
	// LastArchived is the latest time, in Unix seconds, of any archiving.
	LastArchived int64 `json:",omitempty"`
}

// openIndex opens the index as it is, and fails if it is missing or garbage.
func (s *Store) openIndex() error {
	index, err := openDatabase(s.Path(indexFile))
	if err != nil {
		return err
	}
	standIn := s.index
	s.index = index
	if err := s.loadState(); err != nil {
		s.index = standIn
		return errors.Join(err, index.close())
	}
	if standIn != nil {
		_ = standIn.close() // it held nothing of its own
	}
	return nil
}

// ensureIndex opens the index, and makes a new one if need be. The caller
// holds the lock. After a failure an index in memory, or a look-up file, goes on serving.
func (s *Store) ensureIndex() error {
	if s.index != nil && s.index.path != "" {
		return nil
	}
	// On a full disk a sound index fails to open, and must not be replaced.
	if err := s.openIndex(); err == nil || IsFull(err) {
		return err
	}
	if err := s.createIndex(); err != nil {
		return fmt.Errorf("create the index: %w", err)
	}
	return s.openIndex()
}

// createIndex builds the file aside. The switch to WAL ignores the busy
// timeout, so it must be over before any reader can find the file.
func (s *Store) createIndex() error {
	path := s.Path(indexFile)
	if info, err := os.Stat(filepath.Dir(path)); err == nil && !info.IsDir() {
		_ = os.Remove(filepath.Dir(path))
	}
	fresh := path + ".new"
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), removeDatabase(fresh), os.WriteFile(fresh, nil, 0o600)); err != nil {
		return err
	}
	index, err := openDatabase(fresh)
	if err != nil {
		return err
	}
	err = index.script("PRAGMA synchronous=OFF; BEGIN;" + schema + "COMMIT;" + index.journalMode())
	if err := errors.Join(err, index.close()); err != nil {
		return errors.Join(err, removeDatabase(fresh))
	}
	if err := removeDatabase(path); err != nil {
		return err
	}
	_ = os.Remove(s.Path(lookupFile)) // there may be none
	return os.Rename(fresh, path)
}

// indexInMemory serves a store that is missing or cannot be written to.
func (s *Store) indexInMemory(ctx context.Context) error {
	if err := s.Close(); err != nil {
		return err
	}
	index, err := openDatabase("")
	if err != nil {
		return err
	}
	s.index = index
	if err := index.script(schema); err != nil {
		return err
	}
	return s.catchUp(ctx)
}

func (s *Store) loadState() error {
	saved, err := s.Meta("state")
	if err != nil {
		return err
	}
	var loaded state
	if err := json.Unmarshal([]byte(saved), &loaded); err != nil {
		return s.index.damaged(err)
	}
	if loaded != s.state {
		s.state, s.postings = loaded, nil
	}
	return nil
}

// Meta returns a derived value that a caller saved, or "" once the index has
// been rebuilt.
func (s *Store) Meta(key string) (value string, err error) {
	_, err = s.index.one("SELECT value FROM meta WHERE key = ?", []any{key}, &value)
	return value, err
}

// SetMeta saves a derived value.
func (tx *Tx) SetMeta(key, value string) error {
	return tx.index.exec("INSERT OR REPLACE INTO meta VALUES (?, ?)", key, value)
}

// CheckIndex reads the whole index, looking for damage.
func (s *Store) CheckIndex() error {
	var verdict string
	if _, err := s.index.one("PRAGMA quick_check(1)", nil, &verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return s.index.damaged(errors.New(verdict))
	}
	return nil
}
