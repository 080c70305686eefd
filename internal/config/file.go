package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"rlhf/internal/disk"
	"rlhf/internal/words"
)

// entry is one value of a file, with its full key and its line.
type entry struct {
	key   []string
	line  int
	value any
}

func (e entry) place(path string) string {
	return fmt.Sprintf("%s:%d: %s", path, e.line, words.OneLine(strings.Join(e.key, ".")))
}

func applyFile(path string, take func(entry) error) error {
	text, err := disk.ReadSettings(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("read settings: %w; fix or remove the file", err)
	}
	text = words.Decoded(text)
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return syntaxError(path, text, err)
	}
	var faults []error
	for _, e := range entries(text, document) {
		if err := take(e); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", e.place(path), err))
		}
	}
	return errors.Join(faults...)
}

func syntaxError(path string, text []byte, err error) error {
	const fix = `write key = 123, key = true or key = ["word"], with straight quotes and each key once; the file is ignored until then`
	var decodeErr *toml.DecodeError
	if !errors.As(err, &decodeErr) {
		return fmt.Errorf("%s: %w; %s", path, err, fix)
	}
	line, _ := decodeErr.Position()
	lines := strings.Split(string(text), "\n")
	source := words.Clip(words.OneLine(lines[min(max(line, 1), len(lines))-1]), 60)
	return fmt.Errorf("%s:%d: `%s`: %w; %s", path, line, source, err, fix)
}

// isMisplaced spots a top-level key that was added at the end of a file, and so landed in the last table.
func isMisplaced(settings []setting, e entry) bool {
	return len(e.key) > 1 && slices.ContainsFunc(settings, func(s setting) bool { return s.key == e.key[len(e.key)-1] })
}

func apply(settings []setting, e entry) error {
	key, name := strings.ToLower(strings.Join(e.key, ".")), e.key[len(e.key)-1]
	if isMisplaced(settings, e) {
		return fmt.Errorf("move this line above the first [table], as %s belongs to none", name)
	}
	var known []string
	for _, s := range settings {
		if s.key == key || len(e.key) == 2 && s.key == strings.ToLower(e.key[0])+".NAME" {
			return s.set(name, e.value)
		}
		known = append(known, s.key)
	}
	return fmt.Errorf("unknown setting; remove it, or use one of %s", strings.Join(known, ", "))
}

// entries lists a decoded document's values in the order of its text. Only the
// parser knows the lines, and only the decoder the values.
func entries(text []byte, document map[string]any) []entry {
	var (
		parser unstable.Parser
		table  []string
		found  []entry
	)
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		var e entry
		for parts := node.Key(); parts.Next(); {
			e.key = append(e.key, string(parts.Node().Data))
			e.line = 1 + bytes.Count(text[:parts.Node().Raw.Offset], []byte("\n"))
		}
		if node.Kind != unstable.KeyValue {
			table = e.key
			continue
		}
		e.key = slices.Concat(table, e.key)
		e.value = lookUp(document, e.key)
		found = appendLeaves(found, e)
	}
	return found
}

// lookUp stops early at a value that is not a table, which is then reported.
func lookUp(value any, key []string) any {
	for _, part := range key {
		if table, ok := value.(map[string]any); ok {
			value = table[part]
		}
	}
	return value
}

// appendLeaves opens inline tables.
func appendLeaves(found []entry, e entry) []entry {
	table, ok := e.value.(map[string]any)
	if !ok {
		return append(found, e)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		found = appendLeaves(found, entry{slices.Concat(e.key, []string{name}), e.line, table[name]})
	}
	return found
}
