package store

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

// decodeGuarded reads a trigger's body as json.Unmarshal would. Whatever is
// not plain goes to that, so a check with an unknown part stays foreign.
func decodeGuarded(body string) (guarded, error) {
	var g guarded
	if gjson.Valid(body) && readObject(&g, guardedField, gjson.Parse(body)) {
		return g, nil
	}
	var slow guarded
	err := json.Unmarshal([]byte(body), &slow)
	return slow, err
}

func guardedField(g *guarded, name string) any {
	switch name {
	case "ID":
		return &g.ID
	case "Text":
		return &g.Text
	case "Guard":
		return &g.Guard
	case "Session":
		return &g.Session
	}
	return nil
}

func guardField(g *lesson.Guard, name string) any {
	switch name {
	case "state":
		return (*string)(&g.State)
	case "mode":
		return (*string)(&g.Mode)
	case "checks":
		return &g.Checks
	case "instead":
		return &g.Instead
	case "within":
		return &g.Within
	case "stops":
		return &g.Stops
	case "passes":
		return &g.Passes
	case "by_hand":
		return &g.ByHand
	case "mode_chosen":
		return &g.ModeChosen
	}
	return nil
}

func readCheck(c *lesson.Check, value gjson.Result) bool {
	return readObject(c, checkField, value) && lesson.BareCheck(*c).Fault() == nil
}

func checkField(c *lesson.Check, name string) any {
	switch name {
	case "kind":
		return (*string)(&c.Kind)
	case "command":
		return &c.Command
	case "paths":
		return &c.Paths
	case "except":
		return &c.Except
	case "access":
		return &c.Access
	case "text":
		return &c.Text
	case "pattern":
		return &c.Pattern
	case "code_only":
		return &c.CodeOnly
	case "needs":
		return &c.Needs
	case "instead":
		return &c.Instead
	}
	return nil
}

func commandField(c *lesson.Command, name string) any {
	switch name {
	case "program":
		return &c.Program
	case "task":
		return &c.Task
	case "sub":
		return &c.Sub
	case "flags":
		return &c.Flags
	case "args":
		return &c.Args
	case "unless":
		return &c.Unless
	case "branches":
		return &c.Branches
	}
	return nil
}

func needField(n *lesson.Need, name string) any {
	switch name {
	case "task":
		return &n.Task
	case "command":
		return &n.Command
	}
	return nil
}

func readExample(e *lesson.Example, value gjson.Result) bool {
	return readObject(e, exampleField, value)
}

func exampleField(e *lesson.Example, name string) any {
	switch name {
	case "command":
		return &e.Command
	case "read":
		return &e.Read
	case "create":
		return &e.Create
	case "edit":
		return &e.Edit
	case "delete":
		return &e.Delete
	case "branch":
		return &e.Branch
	case "changed":
		return &e.Changed
	case "content":
		return &e.Content
	}
	return nil
}
