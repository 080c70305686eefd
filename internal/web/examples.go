package web

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"unicode"

	"rlhf/internal/lesson"
	"rlhf/internal/words"
)

const (
	adding   = " adding: "
	onBranch = " on branch: "
	changed  = "changed: "
)

// fileVerbs start an example about a file, in the order of Example.Fields after the command.
var fileVerbs = [...]string{"read: ", "create: ", "edit: ", "delete: "}

// exampleLine writes an example as a person would, or as JSON where that would lose something.
func exampleLine(e lesson.Example) string {
	line := e.Command
	if len(e.Changed) > 0 {
		line = changed + strings.Join(e.Changed, ", ")
	}
	for i, verb := range fileVerbs {
		if path := *e.Fields()[i+1]; path != "" {
			line = verb + path
		}
	}
	if e.Content != "" {
		line += adding + e.Content
	}
	if e.Branch != "" {
		line += onBranch + e.Branch
	}
	if read, err := parseExample(strings.TrimSpace(line)); err == nil && reflect.DeepEqual(read, e) && !strings.ContainsFunc(line, unicode.IsControl) {
		return line
	}
	data, _ := json.Marshal(e) // plain data
	return string(data)
}

func parseExample(line string) (e lesson.Example, _ error) {
	if strings.HasPrefix(line, `{"`) {
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			return e, fmt.Errorf("the example %s is not whole JSON: %w", words.Clip(line, 40), err)
		}
		return e, nil
	}
	line, e.Branch, _ = strings.Cut(line, onBranch)
	if list, found := strings.CutPrefix(line, changed); found {
		for name := range strings.SplitSeq(list, ",") {
			e.Changed = append(e.Changed, strings.TrimSpace(name))
		}
		return e, nil
	}
	for i, verb := range fileVerbs {
		if rest, found := strings.CutPrefix(line, verb); found {
			*e.Fields()[i+1], e.Content, _ = strings.Cut(strings.TrimSpace(rest), adding)
			return e, nil
		}
	}
	e.Command = line
	return e, nil
}

func exampleLines(examples []lesson.Example) (lines []string) {
	for _, e := range examples {
		lines = append(lines, exampleLine(e))
	}
	return lines
}

func parseExamples(lines []string) (*[]lesson.Example, error) {
	var examples []lesson.Example
	for _, line := range lines {
		e, err := parseExample(line)
		if err != nil {
			return nil, err
		}
		examples = append(examples, e)
	}
	return &examples, nil
}
