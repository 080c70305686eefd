package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/boot"
	"rlhf/internal/disk"
	"rlhf/internal/store/lookup"
)

// database is one SQLite connection, with its prepared statements.
type database struct {
	// path is empty for an index that lives in memory.
	path       string
	pool       *sql.DB
	conn       *sql.Conn
	statements map[string]*sql.Stmt
	corrupt    bool
	// A database with a look-up file has no connection, and passes its queries to what open returns.
	lookup *lookup.File
	open   func() (*database, error)
}

// A hook reads most pages once, and to use a page of memory again is far cheaper
// than to touch a new one. The large cache is for long writes. All are in pages.
const (
	smallCache = "48"
	largeCache = "8000"
	// spillFrom keeps a transaction's pages in memory, even with the small cache.
	spillFrom = largeCache
)

func openDatabase(path string) (*database, error) {
	name := ":memory:"
	if path != "" {
		name = fileURI(filepath.ToSlash(path)) + "?mode=rw&_pragma=busy_timeout(5000)&_pragma=cache_size(" + smallCache + ")"
	}
	boot.Need()
	pool, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, fmt.Errorf("%w; import _ \"rlhf/internal/store/sqlite\"", err)
	}
	conn, err := pool.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	d := &database{path: path, pool: pool, conn: conn, statements: map[string]*sql.Stmt{}}
	if path != "" && disk.OnNetwork(path) {
		// The index may have been made elsewhere. While others have it open this fails, and the next process tries.
		_ = d.script(d.journalMode())
	}
	return d, nil
}

// fileURI gives a UNC path an empty authority, or SQLite would take the server for one.
func fileURI(path string) string {
	escaped := strings.NewReplacer("%", "%25", "?", "%3F", "#", "%23", " ", "%20").Replace(path)
	if strings.HasPrefix(path, "//") {
		return "file://" + escaped
	}
	return "file:" + escaped
}

// journalMode avoids WAL where its shared memory would not be shared.
func (d *database) journalMode() string {
	if disk.OnNetwork(d.path) {
		return "PRAGMA journal_mode=DELETE;"
	}
	return "PRAGMA journal_mode=WAL;"
}

func removeDatabase(path string) error {
	for _, suffix := range []string{"-wal", "-shm", "-journal", ""} {
		if err := os.RemoveAll(path + suffix); err != nil {
			return err
		}
	}
	return nil
}

func (d *database) close() error {
	if d.lookup != nil {
		return d.lookup.Close()
	}
	for _, statement := range d.statements {
		_ = statement.Close()
	}
	return errors.Join(d.conn.Close(), d.pool.Close())
}

func (d *database) connected() (*database, error) {
	if d.lookup != nil {
		return d.open()
	}
	return d, nil
}

// script runs statements that take no arguments.
func (d *database) script(statements string) error {
	d, err := d.connected()
	if err != nil {
		return err
	}
	_, err = d.conn.ExecContext(context.Background(), statements)
	return d.check(err)
}

func (d *database) prepare(query string) (*sql.Stmt, error) {
	if statement, ok := d.statements[query]; ok {
		return statement, nil
	}
	statement, err := d.conn.PrepareContext(context.Background(), query)
	if err != nil {
		return nil, d.check(err)
	}
	d.statements[query] = statement
	return statement, nil
}

func (d *database) exec(query string, args ...any) error {
	d, err := d.connected()
	if err != nil {
		return err
	}
	statement, err := d.prepare(query)
	if err == nil {
		_, err = statement.Exec(args...)
	}
	return d.check(err)
}

// each scans every row of a query into columns, and calls visit after each.
func (d *database) each(query string, args, columns []any, visit func() error) error {
	d, err := d.connected()
	if err != nil {
		return err
	}
	statement, err := d.prepare(query)
	if err != nil {
		return err
	}
	rows, err := statement.Query(args...)
	if err != nil {
		return d.check(err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return d.damaged(err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return d.check(rows.Err())
}

// one scans a query's only row, and reports whether there was one.
func (d *database) one(query string, args []any, columns ...any) (found bool, err error) {
	err = d.each(query, args, columns, func() error { found = true; return nil })
	return found, err
}

func (d *database) check(err error) error {
	switch sqliteCode(err) & 0xff {
	case sqliteOK:
		return err
	case sqliteCorrupt, sqliteNotADB:
		return d.damaged(err)
	}
	return fmt.Errorf("index: %w", err)
}

func (d *database) damaged(cause error) error {
	d.corrupt = true
	return fmt.Errorf("the index was damaged (%w); nothing is lost, and the next command rebuilds it", cause)
}
