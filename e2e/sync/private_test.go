package sync_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const withQuotes = `{"v":1,"op":"created","at":"2026-01-05T10:00:00Z","id":"aaaa000001","lesson":{"text":"Add packages with uv",` +
	`"standing":true,"source":"user","status":"active","evidence":1,"worded_by":"agent","quotes":["use uv, you walrus"],` +
	`"within":["services/api/"],"cues":{"requests":["bump the backend"]}}}` + "\n"

func TestCuesAreSentAndQuotesAreNot(t *testing.T) {
	db := newDatabase(t)
	ana, ben := db.member(origin), db.member(origin)
	store := filepath.Join(ana.dir, ".claude", "memory")
	must(t, os.MkdirAll(store, 0o700))
	must(t, os.WriteFile(filepath.Join(store, "journal.jsonl"), []byte(withQuotes), 0o600))
	ana.run("team", "share", "aaaa", "--to", "repo")
	if _, said, err := ana.try("sync"); err != nil || !strings.Contains(said, "cue, request: bump the backend") {
		t.Errorf("sync said %q, %v", said, err)
	}
	db.sql(`DO $$ BEGIN ASSERT NOT EXISTS (SELECT FROM rlhf.versions WHERE content::text ~ 'walrus|worded'); END $$`)
	ben.sync()
	if shown := ben.run("team", "accept", "--all"); !strings.Contains(shown, "bump the backend") || !strings.Contains(shown, "services/api/") {
		t.Errorf("accept showed %q", shown)
	}
	if remains := decode[struct {
		In []string `json:"remains_in"`
	}](ana, "forget", "--purge", "aaaa").In; len(remains) > 0 {
		t.Errorf("the lesson remains in %v", remains)
	}
	ana.sync()
	ben.isOffered()
}
