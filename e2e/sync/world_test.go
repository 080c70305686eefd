// Package sync_test drives rlhf sync against a real PostgreSQL.
package sync_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	sharing "rlhf/internal/share/database"
	"rlhf/internal/share/pgsync/pgtest"
	"rlhf/internal/testenv"
)

var (
	started     *pgtest.Cluster
	startServer = sync.OnceValue(func() (err error) {
		started, err = pgtest.New()
		return err
	})
)

func TestMain(m *testing.M) {
	m.Run()
	if started != nil {
		started.Remove()
	}
	testenv.Cleanup()
}

// database is a test's own, in the cluster that all share, one after another.
type database struct {
	*pgtest.Cluster
	t    *testing.T
	name string
}

func newDatabase(t *testing.T) database {
	t.Helper()
	err := startServer()
	if errors.Is(err, pgtest.ErrNotInstalled) {
		testenv.Missing(t, "%v", err)
	}
	must(t, err)
	db := database{started, t, strings.ToLower(t.Name())}
	must(t, db.Exec("postgres", "DROP DATABASE IF EXISTS "+db.name, "CREATE DATABASE "+db.name))
	return db
}

func (db database) sql(statements ...string) {
	db.t.Helper()
	must(db.t, db.Exec(db.name, statements...))
}

// insertLessons shares the lessons n<first> to n<last> as another program would.
func insertLessons(first, last int) string {
	return fmt.Sprintf(`INSERT INTO rlhf.versions (scope, id, content)
		SELECT 'org', 'n' || n, json_build_object('text', 'Rule ' || n) FROM generate_series(%d, %d) n`, first, last)
}

// member is a person with a home and a clone of their own.
type member struct {
	t                 *testing.T
	binary, home, dir string
	env               []string
}

const origin = "git@example.com:acme/api.git"

func (db database) member(origin string) *member {
	t := db.t
	m := &member{t: t, binary: testenv.Binary(t), home: t.TempDir(), dir: t.TempDir()}
	m.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + m.home, "RLHF_HOME=" + m.home, "RLHF_MODEL=none", "RLHF_SYNC_URL=" + db.URL(db.name)}
	must(t, m.command("git", "init", "-q").Run())
	must(t, m.command("git", "remote", "add", "origin", origin).Run())
	return m
}

func (m *member) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = m.dir, m.env
	return cmd
}

func (m *member) try(args ...string) (stdout, stderr string, err error) {
	var messages strings.Builder
	cmd := m.command(m.binary, args...)
	cmd.Stderr = &messages
	out, err := cmd.Output()
	return string(out), messages.String(), err
}

func (m *member) run(args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try(args...)
	if err != nil {
		m.t.Fatalf("rlhf %v: %v\n%s", args, err, stderr)
	}
	return stdout
}

// fails returns all that the command printed.
func (m *member) fails(want string, args ...string) string {
	m.t.Helper()
	stdout, stderr, err := m.try(args...)
	if err == nil || !strings.Contains(stderr, want) {
		m.t.Fatalf("rlhf %v: %v, want a failure with %q\n%s", args, err, want, stderr)
	}
	return stdout + stderr
}

func decode[T any](m *member, args ...string) (value T) {
	m.t.Helper()
	must(m.t, json.Unmarshal([]byte(m.run(append(args, "--json")...)), &value))
	return value
}

func (m *member) sync() sharing.Synced {
	m.t.Helper()
	return decode[sharing.Synced](m, "sync")
}

func (m *member) share(text, to string) string {
	m.t.Helper()
	id := decode[struct{ ID string }](m, "learn", text).ID
	m.run("team", "share", id, "--to", to)
	return id
}

func (m *member) texts(args ...string) (texts []string) {
	m.t.Helper()
	for _, l := range decode[[]struct{ Text string }](m, args...) {
		texts = append(texts, l.Text)
	}
	return slices.Sorted(slices.Values(texts))
}

// isOffered syncs, and checks all that is on offer.
func (m *member) isOffered(want ...string) {
	m.t.Helper()
	m.sync()
	if got := m.texts("team", "list"); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		m.t.Fatalf("on offer: %q, want %q", got, want)
	}
}

func (m *member) uses(want ...string) {
	m.t.Helper()
	if got := m.texts("list"); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		m.t.Fatalf("in use: %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
