package main

import (
	"bytes"
	"encoding/gob"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"rlhf/internal/embed"
	"rlhf/internal/english/detect"
	"rlhf/internal/recall"
)

// addVectors embeds each example as the hook would, through a cache on disk.
func addVectors(all []*example, modelFolder, cacheFolder string) error {
	model, err := embed.Open(filepath.Join(modelFolder, embed.PreparedFile))
	if err != nil {
		return err
	}
	defer model.Close()
	path := filepath.Join(cacheFolder, "detect-"+model.ID()+".gob")
	known := readCache(path)
	asked := make([]string, len(all))
	var missing []string
	for i, e := range all {
		if asked[i] = recall.Ask(detect.Typed(e.Text)); known[asked[i]] == nil {
			missing = append(missing, asked[i])
		}
	}
	vectors, err := model.EncodeAll(missing, embed.Query)
	if err != nil {
		return err
	}
	for i, text := range missing {
		known[text] = vectors[i]
	}
	for i, e := range all {
		e.Vector = known[asked[i]]
	}
	return writeCache(path, known)
}

// readCache treats a missing or damaged cache as empty.
func readCache(path string) map[string][]float32 {
	var known map[string][]float32
	if content, err := os.ReadFile(path); err != nil || gob.NewDecoder(bytes.NewReader(content)).Decode(&known) != nil {
		return map[string][]float32{}
	}
	return known
}

func writeCache(path string, known map[string][]float32) error {
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(known); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return atomic.WriteFile(path, &content)
}
