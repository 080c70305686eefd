package rulesfile

import (
	"context"
	"errors"

	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
	"rlhf/internal/transfer"
)

// Learn takes in the rules of an instruction file. They wait for review, and add
// no evidence to a lesson that says the same.
func Learn(ctx context.Context, mem *memory.Memory, markdown string, source lesson.Source, result *transfer.Imported) error {
	var proposals []memory.Proposal
	for _, text := range Read(markdown) {
		said := memory.Proposal{Counted: true}
		said.Draft, said.Source = memory.Clean(lesson.Draft{Text: text, Standing: true}), source
		said.Origin = "rules:" + lesson.IDFor(lesson.Canonical(said.Text), 0)
		proposals = append(proposals, mem.Propose(said))
	}
	if len(proposals) == 0 {
		return errors.New("found no rules: they are list items, and sentences such as \"Never use yarn\", outside code, tables and rlhf's own block")
	}
	return mem.Own.InBatches(ctx, "importing", len(proposals), func(tx *store.Tx, i int) error {
		if used, err := tx.Used(proposals[i].Origin); err != nil || used {
			result.Known++
			return err
		}
		outcome, err := mem.Own.Apply(tx, proposals[i])
		if outcome.Action == memory.Merged {
			result.Known++
		} else {
			result.Rules = append(result.Rules, proposals[i].Text)
		}
		for _, replaced := range outcome.Replaced {
			result.Replaced = append(result.Replaced, replaced.ID)
		}
		return err
	})
}
