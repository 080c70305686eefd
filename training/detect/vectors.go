package main

import (
	"path/filepath"

	"rlhf/internal/embed"
	"rlhf/internal/english"
	"rlhf/internal/recall"
)

// addVectors embeds each example as the hook would.
func addVectors(all []*example, modelFolder string) error {
	model, err := embed.Open(filepath.Join(modelFolder, embed.PreparedFile))
	if err != nil {
		return err
	}
	defer model.Close()
	asked := make([]string, len(all))
	for i, e := range all {
		asked[i] = recall.Ask(english.Read(e.text))
	}
	vectors, err := model.EncodeAll(asked, embed.Query)
	for i, vector := range vectors {
		all[i].vector = vector
	}
	return err
}
