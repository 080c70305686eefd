package install

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"rlhf/internal/install/jsonedit"
)

// nested is a container some way down in a JSON file. Init makes whatever is
// missing on the way to it, and uninstall takes just that away again.
type nested struct {
	*settings
	keys []string
}

func loadNested(path string, keys []string) (nested, error) {
	s, err := loadSettings(path)
	if err == nil {
		s.part = strings.Join(keys, "\x00")
	}
	return nested{s, keys}, err
}

// at returns the container that the first depth keys lead to.
func (n nested) at(depth int) jsonedit.Node {
	node := n.doc.Root()
	for _, key := range n.keys[:depth] {
		node = node.Get(key)
	}
	return node
}

func (n nested) container() jsonedit.Node { return n.at(len(n.keys)) }

// reach makes the container, as empty, unless it exists. It returns those that
// were there but empty.
func (n nested) reach(empty any) (emptyParts, error) {
	before := emptyParts{}
	for depth := 0; ; depth++ {
		node := n.at(depth)
		if space, wasEmpty := node.EmptySpace(); wasEmpty && n.exists {
			before[fmt.Sprint(depth)] = space
		}
		if depth == len(n.keys) {
			return before, nil
		}
		if !node.IsObject() {
			return nil, fmt.Errorf("%s: %q is not an object", n.path, n.keys[depth-1])
		}
		if !node.Get(n.keys[depth]).Exists() {
			for _, inner := range slices.Backward(n.keys[depth+1:]) {
				empty = map[string]any{inner: empty}
			}
			return before, node.Add(n.keys[depth], empty)
		}
	}
}

// saveAdded saves what was put in the container, given what reach returned.
func (in Installer) saveAdded(n nested, before emptyParts) error {
	if err := n.save(n.doc.String()); err != nil {
		return err
	}
	in.saveEmptyParts(n.settings, before)
	return nil
}

// saveWithout takes a child out, and with it each container, and the file,
// that this leaves empty unless it was so before init.
func (in Installer) saveWithout(n nested, child jsonedit.Node) (err error) {
	n.container().Remove(child)
	if n.prune(in.loadEmptyParts(n.settings)) && !isLink(n.path) {
		err = os.Remove(n.path)
	} else {
		err = n.save(n.doc.String())
	}
	if err == nil {
		in.saveEmptyParts(n.settings, nil)
	}
	return err
}

func (n nested) prune(before emptyParts) (emptiedFile bool) {
	for depth := len(n.keys); !before.restore(fmt.Sprint(depth), n.at(depth)); depth-- {
		if depth == 0 {
			return strings.TrimSpace(n.doc.String()) == "{}"
		}
		n.at(depth - 1).Remove(n.at(depth))
	}
	return false
}
