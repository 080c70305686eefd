package lesson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ForeignCheck is the kind of a check that this version does not fully
// understand. Nothing acts on it, and it is written back as it was read.
const ForeignCheck CheckKind = "foreign"

// Tasks are the kinds of work that a check may name in place of a program.
var Tasks = []string{"test", "lint", "format", "typecheck", "build"}

// BareCheck is a Check that is decoded and encoded field by field.
type BareCheck Check

// Fault names a value in the check that this version does not know.
func (c BareCheck) Fault() error {
	if !slices.Contains(CheckKinds, c.Kind) {
		return fmt.Errorf("unknown kind of check %q", c.Kind)
	}
	if c.Mode != "" && !slices.Contains(GuardModes, c.Mode) {
		return fmt.Errorf("unknown mode %q", c.Mode)
	}
	for _, access := range c.Access {
		if access != Read && !slices.Contains(Writes, access) {
			return fmt.Errorf("unknown access %q", access)
		}
	}
	var need Need
	var command, needed Command
	set(&need, c.Needs)
	set(&command, c.Command)
	set(&needed, need.Command)
	for _, task := range []string{need.Task, command.Task, needed.Task} {
		if task != "" && !slices.Contains(Tasks, task) {
			return fmt.Errorf("unknown task %q", task)
		}
	}
	return nil
}

// DecodeCheck reads a check, and names a field that is unknown or has the wrong shape.
func DecodeCheck(data string) (Check, error) {
	var bare BareCheck
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&bare)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%q cannot be a JSON %s", strings.TrimSuffix("checks."+wrong.Field, "."), wrong.Value)
	} else if err != nil {
		err = errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return Check(bare), err
}

// Skipped says why a foreign check does nothing, and is nil for any other.
func (c Check) Skipped() error {
	if c.Foreign == "" {
		return nil
	}
	read, err := DecodeCheck(c.Foreign)
	return cmp.Or(BareCheck(read).Fault(), err)
}

// UnmarshalJSON keeps whole a check that it cannot read whole: without one of
// its conditions, a check would stop what its writer allowed.
func (c *Check) UnmarshalJSON(data []byte) (err error) {
	if *c, err = DecodeCheck(string(data)); err == nil && BareCheck(*c).Fault() == nil {
		return nil
	}
	// A database reorders keys, so they are sorted for equal checks to compare equal.
	var tree any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if err := decoder.Decode(&tree); err != nil {
		return err
	}
	sorted, err := json.Marshal(tree)
	*c = Check{Kind: ForeignCheck, Foreign: string(sorted)}
	return err
}

// MarshalJSON writes a foreign check back with all its fields.
func (c Check) MarshalJSON() ([]byte, error) {
	if c.Foreign != "" {
		return []byte(c.Foreign), nil
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // The caller's encoder decides that.
	err := encoder.Encode(BareCheck(c))
	return data.Bytes(), err
}

// Skipped says why the first of the guard's foreign checks does nothing.
func (g *Guard) Skipped() error {
	if g == nil {
		return nil
	}
	for _, check := range g.Checks {
		if err := check.Skipped(); err != nil {
			return err
		}
	}
	return nil
}
