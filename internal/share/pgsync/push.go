package pgsync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"rlhf/internal/share/team"
)

// Change is a new version of a lesson, or its retraction.
type Change struct {
	// Token is random, and makes sending the change twice harmless.
	Token string `json:"token"`
	Scope string `json:"-"`
	ID    string `json:"id"`
	// Base is the digest of the version that was changed; empty if there was none.
	Base string `json:"base,omitempty"`
	// Lesson is nil in a retraction.
	Lesson *team.Shared `json:"lesson,omitempty"`
}

// Digest identifies the new content, and is empty for a retraction.
func (c Change) Digest() string {
	if c.Lesson == nil {
		return ""
	}
	return c.Lesson.Digest()
}

// Receipt says what became of a change.
type Receipt struct {
	// Mark is a version that vouches for the outcome.
	Mark Mark
	// Lost is set if somebody else had changed the lesson first. The change is
	// then only in the history, and Standing is the digest of theirs.
	Lost     bool
	Standing string
}

// Push records all of the changes or none. The writer names the client, whose
// changes never conflict with its own.
func (db *DB) Push(ctx context.Context, writer string, changes []Change) ([]Receipt, error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	receipts := make([]Receipt, len(changes))
	err := db.exclusively(ctx, func(tx pgx.Tx) (err error) {
		for i, change := range changes {
			if receipts[i], err = record(ctx, tx, writer, change); err != nil {
				return err
			}
		}
		return nil
	})
	switch {
	case hasCode(err, insufficientPrivilege, readOnlyTransaction):
		return nil, ErrReadOnly
	case err != nil:
		return nil, fmt.Errorf("push: %w", err)
	}
	return receipts, nil
}

func record(ctx context.Context, tx pgx.Tx, writer string, c Change) (r Receipt, err error) {
	var lastWriter string
	err = tx.QueryRow(ctx, `SELECT seq, token, digest, writer FROM rlhf.versions
		WHERE scope = $1 AND id = $2 AND NOT lost ORDER BY seq DESC LIMIT 1`, c.Scope, c.ID).Scan(&r.Mark.Seq, &r.Mark.Token, &r.Standing, &lastWriter)
	isNew := errors.Is(err, pgx.ErrNoRows)
	if err != nil && !isNew {
		return r, err
	}
	if r.Standing == c.Digest() {
		return r, nil
	}
	r.Mark.Token = c.Token
	err = tx.QueryRow(ctx, "SELECT seq, lost FROM rlhf.versions WHERE token = $1 AND scope = $2", c.Token, c.Scope).Scan(&r.Mark.Seq, &r.Lost)
	if !errors.Is(err, pgx.ErrNoRows) {
		return r, err
	}
	r.Lost = !isNew && r.Standing != c.Base && lastWriter != writer
	var content *string
	if c.Lesson != nil {
		encoded, _ := json.Marshal(c.Lesson) // plain data always encodes
		content = new(asciiJSON(encoded))
	}
	return r, tx.QueryRow(ctx, `INSERT INTO rlhf.versions (token, scope, id, content, digest, lost, writer)
		VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING seq`, c.Token, c.Scope, c.ID, content, c.Digest(), r.Lost, writer).Scan(&r.Mark.Seq)
}
