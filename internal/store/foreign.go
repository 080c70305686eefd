package store

import (
	"context"
	"database/sql"
	"path/filepath"

	"rlhf/internal/boot"
)

// ReadForeign visits the rows of a query with one column, in another program's
// database. It changes no data there, and that program may be running.
func ReadForeign(path, query string, visit func(string), args ...any) error {
	boot.Need()
	pool, err := sql.Open("sqlite", fileURI(filepath.ToSlash(path))+"?mode=ro&_pragma=busy_timeout(5000)")
	if err != nil {
		return err
	}
	defer pool.Close()
	rows, err := pool.QueryContext(context.Background(), query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return err
		}
		visit(value)
	}
	return rows.Err()
}
