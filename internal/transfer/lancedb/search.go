package lancedb

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/tidwall/gjson"

	"rlhf/internal/words"
)

// Neighbour is a row that a search found.
type Neighbour struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Similarity is the dot product of the row's vector and the query's.
	Similarity float64 `json:"similarity"`
}

// Nearest returns the rows nearest to a vector of the named model, nearest
// first. It refuses a table of another model, whose distances mean nothing.
func (f Folder) Nearest(ctx context.Context, table Table, model string, vector []float32, limit int) ([]Neighbour, error) {
	if !f.Has(table) {
		return nil, fmt.Errorf("%s has no table %s\n%s", f.Dir, table, f.howToWrite())
	}
	python, err := findPython()
	if err != nil {
		return nil, err
	}
	out, err := runBridge(ctx, python, func(to *json.Encoder) error {
		return to.Encode(map[string]any{"op": "search", "dir": f.Dir, "table": table, "vector": vector, "limit": limit})
	})
	if err != nil {
		return nil, err
	}
	marked, found, err := decodeAnswer(out)
	if err != nil {
		return nil, fmt.Errorf("read the answer of %s: %w", python, err)
	}
	if theirs, ours := cmp.Or(marked, f.stateModel(), "an unknown model"), legacyName(model); legacyName(theirs) != ours {
		return nil, fmt.Errorf("the vectors of %s are from %s, but the model in use is %s\n%s", table, words.OneLine(theirs), ours, f.howToWrite())
	}
	return found, nil
}

func decodeAnswer(out []byte) (model string, found []Neighbour, err error) {
	lines := json.NewDecoder(bytes.NewReader(out))
	var header struct{ Model string }
	err = lines.Decode(&header)
	for err == nil && lines.More() {
		var neighbour Neighbour
		err = lines.Decode(&neighbour)
		found = append(found, neighbour)
	}
	return header.Model, found, err
}

// stateModel speaks for the legacy skill's tables, which name no model.
func (f Folder) stateModel() string {
	data, _ := os.ReadFile(f.stateFile) // Without the file, the model is unknown.
	return gjson.GetBytes(words.Decoded(data), "model").Str
}

func (f Folder) howToWrite() string {
	return "write the tables with `rlhf index --lancedb " + f.Dir + "`"
}
