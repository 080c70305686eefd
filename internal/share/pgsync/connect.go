// Package pgsync keeps shared lessons in PostgreSQL, as a log of versions that
// is only ever added to.
package pgsync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

const (
	connectTimeout = 10 * time.Second
	// stepTimeout bounds one page or batch, so that a silent server ends the sync.
	stepTimeout = 2 * time.Minute
)

// The SQLSTATE codes that get an answer of their own.
const (
	insufficientPrivilege = "42501"
	readOnlyTransaction   = "25006"
	undefinedTable        = "42P01"
)

// ErrReadOnly reports a role, or a server, that may pull but not push.
var ErrReadOnly = errors.New("this database role may only read")

// DB is a connection to a database whose schema is current.
type DB struct{ conn *pgx.Conn }

// Connect opens a database, and migrates it if need be. What the URL leaves
// out comes from the PG* variables and the password file.
func Connect(ctx context.Context, url string) (*DB, error) {
	config, err := parse(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("failed to connect: %s\ncheck the URL, the password and that the server is running, then sync again", withoutLogin(err, config))
	}
	db := &DB{conn}
	if err := db.migrate(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// withoutLogin leaves out the user and the database, whatever the password is.
// No message quotes that, and masking it would show which word it equals.
func withoutLogin(err error, config *pgx.ConnConfig) string {
	if failure, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		err = failure.Unwrap()
	}
	return strings.NewReplacer(`database "`+config.Database+`"`, "the database", `"`+config.User+`"`, "(as given)").Replace(err.Error())
}

// Close ends the connection. All work is committed by then, so it cannot fail.
func (db *DB) Close() { _ = db.conn.Close(context.Background()) }

// parse never passes on pgx's message, which quotes the URL and can only guess
// where the password of a malformed one is.
func parse(url string) (*pgx.ConnConfig, error) {
	malformed := errors.New("the database URL, or a PG* variable, is not valid; write postgres://USER@HOST:PORT/DATABASE?sslmode=verify-full, and percent-encode any @ / ? # or % in its parts")
	scheme, rest, _ := strings.Cut(strings.TrimSpace(url), "://")
	// With a bare delimiter in it, part of a password would be taken for the host or the database.
	if at := strings.LastIndexByte(rest, '@'); scheme != "postgres" && scheme != "postgresql" || at >= 0 && strings.ContainsAny(rest[:at], "@/?#") {
		return nil, malformed
	}
	config, err := pgx.ParseConfig(scheme + "://" + rest)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("a file that the database settings name cannot be read: %w", unreadable)
	} else if err != nil {
		return nil, malformed
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	// Named statements would outlive a transaction, which poolers may not allow.
	config.DefaultQueryExecMode = pgx.QueryExecModeExec
	return config, nil
}

func hasCode(err error, codes ...string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && slices.Contains(codes, failure.Code)
}

// exclusively runs a transaction that holds the writers' lock. At read
// committed, each statement after the lock sees all that its last holder wrote.
func (db *DB) exclusively(ctx context.Context, work func(pgx.Tx) error) error {
	return pgx.BeginTxFunc(ctx, db.conn, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		// A laptop that is closed midway must not hold the others up for long.
		if _, err := tx.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = '30s'; SELECT "+takeLock); err != nil {
			return err
		}
		return work(tx)
	})
}
