package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// hookifyRule is as near to a guard as hookify's conditions come. They cannot
// say what must come first, so such a rule always stops its command.
type hookifyRule struct {
	command, path, content string
	onRead                 bool
}

// hookifyRuleFor reads the flags of one of guardShapes.
func hookifyRuleFor(flags []string) (rule hookifyRule) {
	for pair := range slices.Chunk(flags, 2) {
		switch pair[0] {
		case "--command", "--before":
			rule.command = pair[1]
		case "--path":
			rule.path = pair[1]
		case "--content":
			rule.content = pair[1]
		case "--access":
			rule.onRead = pair[1] == "read"
		}
	}
	return rule
}

func (r hookifyRule) file(number int, message string) []byte {
	event, conditions := "file", ""
	add := func(field, operator, pattern string) {
		conditions += fmt.Sprintf("  - field: %s\n    operator: %s\n    pattern: %s\n", field, operator, pattern)
	}
	if r.command != "" {
		event = "bash"
		add("command", "regex_match", `\b`+strings.ReplaceAll(regexp.QuoteMeta(r.command), " ", `\s+`))
	}
	if r.path != "" {
		add("file_path", "contains", strings.TrimPrefix(r.path, "*"))
	}
	if r.content != "" {
		add("new_text", "contains", r.content)
	}
	return fmt.Appendf(nil, "---\nname: rule-%d\nenabled: true\nevent: %s\naction: block\nconditions:\n%s---\n\n%s\n", number, event, conditions, message)
}

// breach returns a call that the rule forbids.
func (r hookifyRule) breach(p *project) object {
	path := filepath.Join(p.dir, strings.ReplaceAll(r.path, "*", "file"))
	switch {
	case r.command != "":
		return p.agent.Shell(r.command)
	case r.onRead:
		call, _ := p.agent.Read(path, "")
		return call
	case strings.HasSuffix(r.path, "/"):
		path = filepath.Join(path, "file.go")
	}
	return p.agent.Replace(path, "old", "new "+r.content)
}
