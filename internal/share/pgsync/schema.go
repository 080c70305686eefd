package pgsync

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// takeLock is held until its transaction ends. The key is "rlhf" in ASCII.
const takeLock = "pg_advisory_xact_lock(1919707238)"

// migrations lists the steps to each version of the schema. Never edit one
// that has been released.
//
// A sequence would hand out numbers in one order and let them commit in
// another, and a reader's cursor would pass the late ones by. The trigger
// numbers rows under the lock instead, whoever inserts them.
var migrations = []string{`
CREATE TABLE rlhf.schema_version (version integer PRIMARY KEY);

CREATE TABLE rlhf.versions (
	seq     bigint PRIMARY KEY,
	token   text NOT NULL DEFAULT gen_random_uuid(),
	scope   text NOT NULL,
	id      text NOT NULL,
	content json,
	digest  text NOT NULL DEFAULT '',
	lost    boolean NOT NULL DEFAULT false,
	writer  text NOT NULL DEFAULT '',
	author  text NOT NULL,
	at      timestamptz NOT NULL
);
CREATE INDEX ON rlhf.versions (scope, id, seq);
CREATE INDEX ON rlhf.versions (scope, seq);
CREATE UNIQUE INDEX ON rlhf.versions (token, scope);

CREATE FUNCTION rlhf.stamp() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
	PERFORM ` + takeLock + `;
	NEW.seq := coalesce((SELECT seq FROM rlhf.versions ORDER BY seq DESC LIMIT 1), 0) + 1;
	NEW.author := session_user;
	NEW.at := clock_timestamp();
	RETURN NEW;
END $$;
CREATE TRIGGER stamp BEFORE INSERT ON rlhf.versions FOR EACH ROW EXECUTE FUNCTION rlhf.stamp();
`}

const selectVersion = "SELECT coalesce(max(version), 0) FROM rlhf.schema_version"

func (db *DB) migrate(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	var version int
	err := db.conn.QueryRow(ctx, selectVersion).Scan(&version)
	if hasCode(err, undefinedTable) || err == nil && version < len(migrations) {
		err = db.exclusively(ctx, func(tx pgx.Tx) (err error) {
			version, err = upgrade(ctx, tx)
			return err
		})
	}
	switch {
	case hasCode(err, insufficientPrivilege, readOnlyTransaction):
		return fmt.Errorf("this role can neither use the rlhf schema nor set it up: %w\nhave the database's owner run `rlhf sync` once, and grant you access", err)
	case err != nil:
		return fmt.Errorf("prepare the database: %w", err)
	case version > len(migrations):
		return fmt.Errorf("the database has schema version %d, and this rlhf knows only %d; upgrade rlhf", version, len(migrations))
	}
	return nil
}

// upgrade looks again, since another client may have been first to the lock.
func upgrade(ctx context.Context, tx pgx.Tx) (version int, err error) {
	var hasSchema, hasTable bool
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'rlhf'),
		EXISTS (SELECT FROM pg_tables WHERE schemaname = 'rlhf' AND tablename = 'schema_version')`).Scan(&hasSchema, &hasTable)
	switch {
	case err != nil:
	case hasTable:
		err = tx.QueryRow(ctx, selectVersion).Scan(&version)
	case !hasSchema:
		_, err = tx.Exec(ctx, "CREATE SCHEMA rlhf")
	}
	for ; err == nil && version < len(migrations); version++ {
		if _, err = tx.Exec(ctx, migrations[version]); err == nil {
			_, err = tx.Exec(ctx, "INSERT INTO rlhf.schema_version VALUES ($1)", version+1)
		}
	}
	return version, err
}
