package redact

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"rlhf/internal/lesson"
)

// Guard redacts a guard's advice and examples. A changed check would be another
// guard, so one that holds a secret is refused. The caller's slices are not changed.
func Guard(g lesson.Guard) (lesson.Guard, error) {
	if holds(g.Checks) || holds(g.Within) {
		return g, errors.New("a check holds what looks like a secret; check for its name or its prefix, and not its value")
	}
	g.Instead, g.Stops, g.Passes = Text(g.Instead), each(g.Stops, example), each(g.Passes, example)
	return g, nil
}

func example(e lesson.Example) lesson.Example {
	for _, field := range e.Fields() {
		*field = Text(*field)
	}
	return e
}

// CheckShared refuses what would be shared of a lesson, if any text in it holds a secret.
func CheckShared(id string, content any) error {
	if holds(content) {
		return fmt.Errorf("lesson %s holds what looks like a secret, so it is not shared; run `rlhf doctor --remove-secrets` first", id)
	}
	return nil
}

// holds looks at each string of some plain data, so that no new field is missed.
func holds(data any) bool {
	var tree any
	encoded, _ := json.Marshal(data) // plain data always encodes
	_ = json.Unmarshal(encoded, &tree)
	return treeHolds(tree)
}

func treeHolds(tree any) bool {
	switch node := tree.(type) {
	case string:
		return Secrets(node) != node
	case []any:
		return slices.ContainsFunc(node, treeHolds)
	case map[string]any:
		for _, inner := range node {
			if treeHolds(inner) {
				return true
			}
		}
	}
	return false
}
