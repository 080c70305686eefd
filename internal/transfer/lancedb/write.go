package lancedb

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"
)

// Model says what made some vectors.
type Model struct {
	Name       string
	Dimensions int
}

// legacyName is a model's name as the legacy skill spells it.
func legacyName(model string) string { return strings.TrimPrefix(model, "sentence-transformers/") }

// State is the legacy lance-index-state.json.
type State struct {
	LastIndexed time.Time `json:"last_indexed"`
	Feedback    int       `json:"feedback_count"`
	Lessons     int       `json:"lessons_count"`
	Model       string    `json:"model"`
	DBType      string    `json:"db_type"`
	Version     string    `json:"version"`
	Features    []string  `json:"features"`
}

// Add appends a batch of rows to a table.
type Add func(Table, []Row) error

// Write replaces both tables with the rows that fill adds. They are built
// aside and then moved in, so that a failed build leaves the old ones, and no
// earlier version stays behind with words that have since been purged.
func (f Folder) Write(ctx context.Context, model Model, now time.Time, fill func(Add) error) (State, error) {
	state := State{LastIndexed: now, Model: legacyName(model.Name), DBType: "lancedb", Version: "1.0", Features: []string{}}
	python, err := findPython()
	if err != nil {
		return state, err
	}
	if err := os.MkdirAll(f.Dir, 0o700); err != nil {
		return state, fmt.Errorf("make the LanceDB folder: %w", err)
	}
	err = f.locked(ctx, func() error {
		staging := filepath.Join(f.Dir, stagingName)
		if err := errors.Join(os.RemoveAll(staging), os.Mkdir(staging, 0o700)); err != nil {
			return err
		}
		defer os.RemoveAll(staging)
		counts := map[Table]int{}
		_, err := runBridge(ctx, python, func(to *json.Encoder) error {
			request := map[string]any{"op": "write", "dir": staging, "model": state.Model, "dimensions": model.Dimensions, "columns": columns()}
			if err := to.Encode(request); err != nil {
				return err
			}
			return fill(func(table Table, rows []Row) error {
				counts[table] += len(rows)
				return to.Encode(map[string]any{"table": table, "rows": rows})
			})
		})
		if err != nil {
			return err
		}
		state.Feedback, state.Lessons = counts[Feedback], counts[Lessons]
		return f.moveIn(staging, state)
	})
	return state, err
}

func (f Folder) moveIn(staging string, state State) error {
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	if err := f.removeTables(); err != nil {
		return err
	}
	for table := range columns() {
		if err := os.Rename(tablePath(staging, table), tablePath(f.Dir, table)); err != nil {
			return err
		}
	}
	return atomic.WriteFile(f.stateFile, bytes.NewReader(append(data, '\n')))
}
