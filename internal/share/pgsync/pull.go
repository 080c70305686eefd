package pgsync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"rlhf/internal/share/team"
)

// PageSize is the most versions that Pull returns.
const PageSize = 1000

// Mark names a place in the log. Its token is random, so a database that was
// restored to before it, or replaced, never has it again.
type Mark struct {
	Seq   int64  `json:"seq"`
	Token string `json:"token"`
}

// Version is one entry of the log.
type Version struct {
	Seq    int64     `json:"seq"`
	Scope  string    `json:"scope"`
	ID     string    `json:"id"`
	Author string    `json:"author"`
	At     time.Time `json:"at"`
	// Lost marks a change that came second to a concurrent one.
	Lost bool `json:"lost"`
	// Lesson is nil in a retraction, and where there is a Fault.
	Lesson *team.Shared `json:"lesson"`
	// Fault says why the content is not a lesson.
	Fault string `json:"fault,omitempty"`
}

// Head returns the end of the log. No version can appear before it any more.
func (db *DB) Head(ctx context.Context) (Mark, error) {
	marks, err := collect(ctx, db, pgx.RowToStructByPos[Mark], "SELECT seq, token FROM rlhf.versions ORDER BY seq DESC LIMIT 1")
	if len(marks) == 0 {
		return Mark{}, err
	}
	return marks[0], err
}

// Has reports whether this is still the log in which a mark was made.
func (db *DB) Has(ctx context.Context, mark Mark) (bool, error) {
	tokens, err := collect(ctx, db, pgx.RowTo[string], "SELECT token FROM rlhf.versions WHERE seq = $1", mark.Seq)
	return mark == Mark{} || len(tokens) == 1 && tokens[0] == mark.Token, err
}

func (db *DB) selectVersions() string {
	return "SELECT seq, scope, id, author, at, lost, " + db.asUTF8("content::text") + " FROM rlhf.versions v WHERE "
}

// A subquery for each row keeps a page's cost apart from the size of the log.
const stands = "seq = (SELECT max(seq) FROM rlhf.versions w WHERE w.scope = v.scope AND w.id = v.id AND NOT w.lost)"

// Repositories lists the names that have any version, the first to be used first.
func (db *DB) Repositories(ctx context.Context) ([]string, error) {
	// Stepping from name to name reads one index entry for each.
	return collect(ctx, db, func(row pgx.CollectableRow) (string, error) {
		name, err := pgx.RowTo[[]byte](row)
		return string(name), err
	}, `WITH RECURSIVE scopes(name) AS (
			SELECT min(scope) FROM rlhf.versions
			UNION ALL SELECT (SELECT min(scope) FROM rlhf.versions WHERE scope > name) FROM scopes WHERE name IS NOT NULL)
		SELECT `+db.asUTF8("substr(name, 6)")+` FROM scopes WHERE starts_with(name, 'repo:')
		ORDER BY (SELECT min(seq) FROM rlhf.versions WHERE scope = name)`)
}

// Pull returns a page of the versions that stand, in the order of the log,
// from those after one number and up to another.
func (db *DB) Pull(ctx context.Context, scopes []string, after, upTo int64) ([]Version, error) {
	return collect(ctx, db, scanVersion, db.selectVersions()+"scope = ANY($1) AND seq > $2 AND seq <= $3 AND "+stands+" ORDER BY seq LIMIT $4", scopes, after, upTo, PageSize)
}

// History returns every version of the lessons whose id has a prefix, oldest first.
func (db *DB) History(ctx context.Context, scopes []string, prefix string) ([]Version, error) {
	return collect(ctx, db, scanVersion, db.selectVersions()+"scope = ANY($1) AND starts_with(id, $2) ORDER BY seq", scopes, prefix)
}

// IDs lists the lessons of which a scope has any version.
func (db *DB) IDs(ctx context.Context, scope string) ([]string, error) {
	return collect(ctx, db, pgx.RowTo[string], "SELECT DISTINCT id FROM rlhf.versions WHERE scope = $1", scope)
}

func collect[T any](ctx context.Context, db *DB, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	rows, _ := db.conn.Query(ctx, query, args...) // the rows carry its error
	all, err := pgx.CollectRows(rows, scan)
	if err != nil {
		return nil, fmt.Errorf("read the database: %w", err)
	}
	return all, nil
}

func scanVersion(row pgx.CollectableRow) (v Version, err error) {
	var content []byte
	if err := row.Scan(&v.Seq, &v.Scope, &v.ID, &v.Author, &v.At, &v.Lost, &content); err != nil || content == nil {
		return v, err
	}
	var shared team.Shared
	decodeErr := json.Unmarshal(content, &shared)
	shared.ID = v.ID
	shared, checkErr := shared.Checked()
	if fault := errors.Join(decodeErr, checkErr); fault != nil {
		v.Fault = fault.Error()
	} else {
		v.Lesson = &shared
	}
	return v, nil
}
