package sync_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"rlhf/internal/share/pgsync"
	"rlhf/internal/share/team"
)

// openInsert inserts a lesson and leaves its transaction open.
func (db database) openInsert() pgx.Tx {
	ctx := db.t.Context()
	conn, err := pgx.Connect(ctx, db.URL(db.name))
	must(db.t, err)
	db.t.Cleanup(func() { _ = conn.Close(ctx) })
	tx, err := conn.Begin(ctx)
	must(db.t, err)
	_, err = tx.Exec(ctx, insertLessons(1, 1))
	must(db.t, err)
	return tx
}

// awaitWriters returns once so many clients are in the middle of a push.
func (db database) awaitWriters(n int) {
	db.t.Helper()
	db.sql("SET statement_timeout = '2min'", fmt.Sprintf(`DO $$ BEGIN
		WHILE (SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted) < %d LOOP PERFORM pg_sleep(0.02); END LOOP; END $$`, n))
}

func TestALateCommitIsNotMissed(t *testing.T) {
	db := newDatabase(t)
	ana, ben := db.member(origin), db.member(origin)
	ben.sync()
	slow := db.openInsert()
	ana.share(backUp, "org")
	push := ana.command(ana.binary, "sync")
	must(t, push.Start())
	db.awaitWriters(1)
	ben.isOffered()
	must(t, slow.Commit(t.Context()))
	must(t, push.Wait())
	ben.isOffered("Rule 1", backUp)
}

func TestAChangeSentTwiceCountsOnce(t *testing.T) {
	db := newDatabase(t)
	conn, err := pgsync.Connect(t.Context(), db.URL(db.name))
	must(t, err)
	defer conn.Close()
	first := pgsync.Change{Token: "1", Scope: "org", ID: "a", Lesson: &team.Shared{Text: backUp}}
	retraction := pgsync.Change{Token: "2", Scope: "org", ID: "a", Base: first.Digest()}
	for _, change := range []pgsync.Change{first, first, retraction, first, retraction} {
		_, err := conn.Push(t.Context(), change.Token, []pgsync.Change{change})
		must(t, err)
	}
	if history, err := conn.History(t.Context(), []string{"org"}, "a"); err != nil || len(history) != 2 || history[1].Lesson != nil {
		t.Errorf("history: %+v, %v", history, err)
	}
}

// syncAll has every member sync at once, and try again after a failure.
func syncAll(members []*member) *sync.WaitGroup {
	var running sync.WaitGroup
	for _, m := range members {
		running.Go(func() {
			for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
				if _, stderr, err := m.try("sync"); err == nil {
					return
				} else if time.Now().After(deadline) {
					m.t.Error(stderr)
					return
				}
			}
		})
	}
	return &running
}

func TestTwentyClientsOutliveACrash(t *testing.T) {
	db := newDatabase(t)
	members := make([]*member, 20)
	var contested string
	for i := range members {
		members[i] = db.member(origin)
		contested = members[i].share(backUp, "repo")
	}
	// They race to make the schema, too.
	syncAll(members).Wait()

	var want, edits []string
	for i, m := range members {
		edits = append(edits, fmt.Sprintf("Back up the billing database every %d days", i+2))
		m.run("edit", contested, edits[i])
		want = append(want, fmt.Sprintf("Deploy service%d on its own", i))
		m.share(want[i], "org")
	}
	// At the crash some are done, some are inside a transaction, and the rest are starting.
	syncAll(members[:4]).Wait()
	db.openInsert()
	running := syncAll(members[4:])
	db.awaitWriters(8)
	db.Kill()
	must(t, db.Start())
	running.Wait()
	syncAll(members).Wait()

	history := decode[[]pgsync.Version](members[0], "sync", "history", contested)
	var kept []string
	for _, v := range history[1:] {
		if kept = append(kept, v.Lesson.Text); !v.Lost {
			want = append(want, v.Lesson.Text)
		}
	}
	slices.Sort(kept)
	if !slices.Equal(kept, slices.Sorted(slices.Values(edits))) || len(want) != len(members)+1 {
		t.Fatalf("want each edit once, and one winner; kept:\n%s\nstanding: %q", strings.Join(kept, "\n"), want)
	}
	for _, m := range members {
		m.isOffered(want...)
	}
}
