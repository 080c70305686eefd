package project

import (
	"slices"

	"rlhf/internal/jsonl"
)

const knownFile = "projects.jsonl"

// Known returns the roots of up to limit projects that have learned something,
// the latest to start first.
func Known(limit int) []string {
	path, err := UserPath(knownFile)
	if err != nil {
		return nil
	}
	all, _ := jsonl.ReadValues[string](path) // with no file, none is known
	var roots []string
	for _, root := range slices.Backward(all) {
		if len(roots) < limit && !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	return roots
}

// MakeKnown adds the project to those that Known returns. The list only serves
// suggestions, so a failure is not reported.
func (p Project) MakeKnown() {
	path, err := UserPath(knownFile)
	if err != nil || slices.Contains(Known(1<<16), p.Root) {
		return
	}
	_ = jsonl.NoteValues(path, p.Root)
}
