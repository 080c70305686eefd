package jsonedit

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// item is an element, or a member from its name to its value.
type item struct{ first, last *hujson.Value }

// items returns a container's items, and the space before its closing bracket.
func (n Node) items() (items []item, closing *hujson.Extra) {
	switch container := n.trimmed().(type) {
	case *hujson.Object:
		for i := range container.Members {
			items = append(items, item{&container.Members[i].Name, &container.Members[i].Value})
		}
		closing = &container.AfterExtra
	case *hujson.Array:
		for i := range container.Elements {
			items = append(items, item{&container.Elements[i], &container.Elements[i]})
		}
		closing = &container.AfterExtra
	}
	return items, closing
}

// Append adds an element to n, which must be an array.
func (n Node) Append(value any) error {
	element, err := n.encode(value)
	if err != nil {
		return err
	}
	n.makeRoom(item{&element, &element})
	array := n.value.Value.(*hujson.Array)
	array.Elements = append(array.Elements, element)
	return nil
}

// Add appends a member to n, which must be an object.
func (n Node) Add(key string, value any) error {
	encoded, err := n.encode(value)
	if err != nil {
		return err
	}
	member := hujson.ObjectMember{Name: hujson.Value{Value: hujson.String(key)}, Value: encoded}
	if n.doc.newline != "" {
		member.Value.BeforeExtra = hujson.Extra(" ")
	}
	n.makeRoom(item{&member.Name, &member.Value})
	object := n.value.Value.(*hujson.Object)
	object.Members = append(object.Members, member)
	return nil
}

// makeRoom lays out a new last item. A comment that ended the container stays
// beside the item that it was written for.
func (n Node) makeRoom(added item) {
	items, closing := n.items()
	remark := comments(*closing)
	added.first.BeforeExtra = n.keepComments(remark, n.lineStart(n.depth+1))
	*closing = (*closing)[len(remark):]
	if len(items) == 0 && len(remark) == 0 {
		*closing = n.lineStart(n.depth)
	} else if len(items) > 0 && items[len(items)-1].last.AfterExtra != nil {
		added.last.AfterExtra = hujson.Extra{} // hujson's sign of a trailing comma
	}
}

func (n Node) lineStart(depth int) hujson.Extra {
	return hujson.Extra(n.doc.newline + strings.Repeat(n.doc.indent, depth))
}

// Remove takes a child out of n, and keeps the comments around it.
func (n Node) Remove(child Node) {
	items, closing := n.items()
	i := slices.IndexFunc(items, func(it item) bool { return it.last == child.value })
	if i < 0 {
		return
	}
	gone, following := items[i], closing
	if i+1 < len(items) {
		following = &items[i+1].first.BeforeExtra
	}
	*following = n.keepComments(gone.first.BeforeExtra, n.keepComments(gone.last.AfterExtra, *following))
	switch {
	case len(items) == 1 && len(comments(*closing)) == 0:
		*closing = nil
	case i > 0 && i == len(items)-1:
		// The item before becomes the last, with a comma only if that had one.
		previous := items[i-1].last
		if gone.last.AfterExtra == nil {
			*closing, previous.AfterExtra = slices.Concat(previous.AfterExtra, *closing), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	switch container := n.value.Value.(type) {
	case *hujson.Object:
		container.Members = slices.Delete(container.Members, i, i+1)
	case *hujson.Array:
		container.Elements = slices.Delete(container.Elements, i, i+1)
	}
}

// keepComments puts the comments of from in front of to.
func (n Node) keepComments(from, to hujson.Extra) hujson.Extra {
	remark := comments(from)
	startsLine := bytes.HasPrefix(bytes.TrimLeft(to, " \t\r"), []byte("\n"))
	if !remark.IsValid() && !startsLine {
		// A line comment would swallow what follows it.
		return slices.Concat(remark, hujson.Extra("\n"), to)
	}
	return slices.Concat(remark, to)
}

// comments returns extra up to the end of its last comment.
func comments(extra hujson.Extra) hujson.Extra { return bytes.TrimRight(extra, " \t\r\n") }

// EmptySpace returns the white space inside a container that holds nothing else.
func (n Node) EmptySpace() (space string, ok bool) {
	items, closing := n.items()
	if closing == nil || len(items) > 0 || len(comments(*closing)) > 0 {
		return "", false
	}
	return string(*closing), true
}

// SetEmptySpace sets the white space inside an empty container.
func (n Node) SetEmptySpace(space string) {
	if _, closing := n.items(); closing != nil && strings.Trim(space, " \t\r\n") == "" {
		*closing = hujson.Extra(space)
	}
}
