package install

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"rlhf/internal/config"
	"rlhf/internal/project"
)

const (
	reflectTable  = "reflect"
	backgroundKey = "background"
)

// userConfig is the user's config.toml, as text and decoded.
type userConfig struct {
	textFile
	values map[string]any
}

func loadUserConfig() (c userConfig, err error) {
	dir, err := project.UserDir()
	if err != nil {
		return c, err
	}
	if c.textFile, err = readText(config.UserFile(dir)); err != nil {
		return c, err
	}
	c.values = map[string]any{}
	if err := toml.Unmarshal([]byte(c.text), &c.values); err != nil {
		return c, leftAlone(fmt.Errorf("%s does not parse: %w", c.path, err))
	}
	return c, nil
}

func (c userConfig) reflectSettings() map[string]any {
	table, _ := c.values[reflectTable].(map[string]any)
	if table == nil {
		table = map[string]any{}
	}
	return table
}

// BackgroundIsOpen reports whether the user has yet to say yes or no to
// background reflection, and their answer could be stored.
func BackgroundIsOpen() bool {
	c, err := loadUserConfig()
	return err == nil && c.reflectSettings()[backgroundKey] == nil
}

// SetBackground stores the user's choice, and keeps the rest of their file as it is.
func SetBackground(on bool) (Change, error) {
	c, err := loadUserConfig()
	if err != nil {
		return Change{}, err
	}
	change, table := Change{updated, "background reflection (off)", c.path}, c.reflectSettings()
	if on {
		change.What = "background reflection (on)"
	}
	switch table[backgroundKey] {
	case on:
		change.Verb = kept
		return change, nil
	case nil:
		change.Verb = added
	}
	table[backgroundKey], c.values[reflectTable] = on, table
	// TOML has many ways to write a table, so the parser judges which edit is right.
	for _, text := range backgroundEdits(c.text, strconv.FormatBool(on)) {
		var got map[string]any
		if toml.Unmarshal([]byte(text), &got) == nil && reflect.DeepEqual(got, c.values) {
			if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
				return change, err
			}
			return change, c.save(text)
		}
	}
	return change, fmt.Errorf("%s was left as it is; write %s = %t in its [%s] table by hand", c.path, backgroundKey, on, reflectTable)
}

// backgroundEdits returns each text that may set the key, the tidiest first.
func backgroundEdits(text, value string) (edits []string) {
	newline := newlineOf(text)
	// Each pattern's group is the part that is replaced.
	try := func(pattern, replacement string) {
		for _, at := range regexp.MustCompile(pattern).FindAllStringSubmatchIndex(text, -1) {
			edits = append(edits, text[:at[2]]+replacement+text[at[3]:])
		}
	}
	line := backgroundKey + " = " + value
	try(`background["']?\s*=\s*([\w"']+)`, value)
	try(`\[\s*["']?reflect["']?\s*\][^\r\n]*()`, newline+line)
	try(`(?m)^()[ \t]*["']?reflect["']?\s*\.`, reflectTable+"."+line+newline)
	try(`reflect["']?\s*=\s*\{()`, line)
	try(`reflect["']?\s*=\s*\{()`, " "+line+",")
	return append(edits, withTable(text, "["+reflectTable+"]"+newline+line+newline))
}
