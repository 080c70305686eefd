package project

import (
	"bytes"
	"errors"
	"slices"

	"github.com/natefinch/atomic"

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

// Everywhere returns the roots of all the projects that rlhf has a trace of.
func Everywhere() []string {
	roots := Known(1 << 16)
	for _, dir := range PrivateDirs() {
		roots = append(roots, ownerOf(dir).Root)
	}
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(roots))), func(root string) bool { return !isDir(root) })
}

func (p Project) makeUnknown() error {
	path, err := UserPath(knownFile)
	roots := Known(1 << 16)
	if err != nil || !slices.Contains(roots, p.Root) {
		return err
	}
	slices.Reverse(roots)
	lines, err := jsonl.Encode(slices.DeleteFunc(roots, func(root string) bool { return root == p.Root })...)
	return errors.Join(err, atomic.WriteFile(path, bytes.NewReader(lines)))
}
