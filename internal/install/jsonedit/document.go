// Package jsonedit changes a JSON file that belongs to somebody else. Order,
// layout and comments stay, and removing what was appended restores the bytes.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"github.com/tailscale/hujson"
)

// Document is a JSON object, which may have comments and trailing commas.
type Document struct {
	root hujson.Value
	// newline and indent are the file's own; both are empty in a one-line file.
	newline, indent string
}

// Parse reads text; blank text is an empty object.
func Parse(text string) (*Document, error) {
	if strings.TrimSpace(text) == "" {
		text = "{}\n"
	}
	root, err := hujson.Parse([]byte(text))
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	object, ok := root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("the top level is not a JSON object")
	}
	doc := &Document{root: root, newline: "\n", indent: "  "}
	if strings.Contains(text, "\r\n") {
		doc.newline = "\r\n"
	}
	if len(object.Members) > 0 {
		before := object.Members[0].Name.BeforeExtra
		if last := bytes.LastIndexByte(before, '\n'); last >= 0 && len(comments(before[last:])) == 0 {
			doc.indent = string(before[last+1:])
		} else if !strings.Contains(text[root.StartOffset:root.EndOffset], "\n") {
			doc.newline, doc.indent = "", ""
		}
	}
	return doc, nil
}

// String returns the document's text.
func (d *Document) String() string { return d.root.String() }

// IsStandard reports whether the text is plain JSON.
func (d *Document) IsStandard() bool { return d.root.IsStandard() }

// Root returns the top-level object.
func (d *Document) Root() Node { return Node{doc: d, value: &d.root} }

// Node is a value in a document, or a missing one. Adding to or removing from
// a container makes the nodes of its children stale.
type Node struct {
	doc   *Document
	value *hujson.Value
	depth int
}

func (n Node) trimmed() hujson.ValueTrimmed {
	if n.value == nil {
		return nil
	}
	return n.value.Value
}

func (n Node) child(value *hujson.Value) Node { return Node{n.doc, value, n.depth + 1} }

// Exists reports whether the document has this value.
func (n Node) Exists() bool { return n.value != nil }

// IsObject reports whether n is an object.
func (n Node) IsObject() bool { return n.Exists() && n.value.Value.Kind() == '{' }

// IsArray reports whether n is an array.
func (n Node) IsArray() bool { return n.Exists() && n.value.Value.Kind() == '[' }

// IsTrue reports whether n is the literal true.
func (n Node) IsTrue() bool { return n.Exists() && n.value.Value.Kind() == 't' }

// IsFalse reports whether the node is the literal false.
func (n Node) IsFalse() bool { return n.Exists() && n.value.Value.Kind() == 'f' }

// At follows keys down from the node.
func (n Node) At(keys ...string) Node {
	for _, key := range keys {
		n = n.Get(key)
	}
	return n
}

// Text returns a string's value, and "" for anything else.
func (n Node) Text() string {
	if literal, ok := n.trimmed().(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

// SetText replaces n with a string.
func (n Node) SetText(text string) { n.value.Value = hujson.String(text) }

// Keys returns an object's member names, in order.
func (n Node) Keys() []string {
	var keys []string
	if object, ok := n.trimmed().(*hujson.Object); ok {
		for i := range object.Members {
			keys = append(keys, n.child(&object.Members[i].Name).Text())
		}
	}
	return keys
}

// Children returns an array's elements or an object's values.
func (n Node) Children() []Node {
	var children []Node
	items, _ := n.items()
	for _, item := range items {
		children = append(children, n.child(item.last))
	}
	return children
}

// Get returns an object's member. Of duplicates it is the last, as in JavaScript.
func (n Node) Get(key string) Node {
	found := n.child(nil)
	children := n.Children()
	for i, name := range n.Keys() {
		if name == key {
			found = children[i]
		}
	}
	return found
}

// Equals reports whether the node holds the same value as a JSON text, however it is laid out.
func (n Node) Equals(text string) bool {
	var own, other any
	return n.Exists() && json.Unmarshal(n.value.Pack(), &own) == nil && json.Unmarshal([]byte(text), &other) == nil && reflect.DeepEqual(own, other)
}

// encode lays a value out as a child of n.
func (n Node) encode(value any) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(n.doc.indent, n.depth+1), n.doc.indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.ReplaceAll(bytes.TrimSpace(text.Bytes()), []byte("\n"), []byte(n.doc.newline)))
}
