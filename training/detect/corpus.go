package main

import (
	"fmt"
	"hash/fnv"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/english/detect/linear"
	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const folds = 5

type example struct {
	text     string
	turn     lesson.Turn
	vector   []float32
	signal   lesson.Signal
	rule     bool
	language string
	fold     int
	// joined marks an example made of two others; it is trained on but never scored.
	joined   bool
	features []linear.Feature
}

// readCorpus reads every file in folder, keeping the first of equal messages.
func readCorpus(folder string) ([]*example, error) {
	paths, _ := filepath.Glob(filepath.Join(folder, "*.tsv"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("no .tsv files in %s: run this from the repository's root", folder)
	}
	var all []*example
	seen := map[string]bool{}
	for _, path := range paths {
		examples, err := readFile(path)
		if err != nil {
			return nil, err
		}
		for _, e := range examples {
			if key := fmt.Sprint(strings.ToLower(e.text), e.turn); !seen[key] {
				seen[key] = true
				all = append(all, e)
			}
		}
	}
	return all, nil
}

func readFile(path string) ([]*example, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(words.Decode(file))
	if err != nil {
		return nil, err
	}
	var examples []*example
	for i, line := range strings.Split(string(content), "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		e, err := parse(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		e.language = languageOf(path)
		examples = append(examples, e)
	}
	return examples, nil
}

func languageOf(path string) string {
	name, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".tsv"), "-")
	if name == "long" || name == "extra" {
		return "en"
	}
	return name
}

func parse(line string) (*example, error) {
	label, rest, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), "\t")
	text, said, _ := strings.Cut(rest, "\t")
	label, rule := strings.CutSuffix(label, "r")
	signal, known := map[string]lesson.Signal{"-": lesson.Negative, "+": lesson.Positive, "0": lesson.None}[label]
	if !known || text == "" {
		return nil, fmt.Errorf("want a label (-, + or 0, then r for a rule), a tab and a message; got %.40q", line)
	}
	turn := lesson.Turn{Said: said}
	switch said {
	case "[interrupted]":
		turn = lesson.Turn{Interrupted: true}
	case "[rejected]":
		turn = lesson.Turn{Actions: []lesson.Action{{Rejected: true}}}
	}
	// Equal texts share a fold, whatever they answer.
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(strings.Join(words.Split(text), " ")))
	return &example{text: text, turn: turn, signal: signal, rule: rule, fold: int(hash.Sum32() % folds)}, nil
}

// joinTasks returns each short example again with a neutral message after it,
// because real feedback is often followed by the next request. Both parts come
// from one fold, so that nothing held out is trained on.
func joinTasks(all []*example, random *rand.Rand) []*example {
	const minTaskBytes, maxBytes = 30, 200
	group := func(e *example) string { return fmt.Sprint(e.language, e.fold) }
	tasks := map[string][]*example{}
	for _, e := range all {
		if e.signal == lesson.None && !e.rule && len(e.text) >= minTaskBytes && len(e.text) <= maxBytes {
			tasks[group(e)] = append(tasks[group(e)], e)
		}
	}
	var joined []*example
	for _, e := range all {
		pool := tasks[group(e)]
		if len(pool) == 0 || len(e.text) > maxBytes {
			continue
		}
		both := *e
		both.joined = true
		both.text += []string{". ", ". ", ", ", "\n"}[random.IntN(4)] + pool[random.IntN(len(pool))].text
		joined = append(joined, &both)
	}
	return joined
}
