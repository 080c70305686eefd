package rulesfile

import (
	"path"
	"strings"
)

// header is what a file's front matter says of where its rules hold.
type header struct {
	text   string
	globs  []string
	always bool
}

// readHeader does not parse YAML: Cursor's "globs: *.ts" is none.
func readHeader(markdown string) (h header) {
	var all []string
	for line := range lines(markdown) {
		all = append(all, strings.TrimRight(line, " \t\r\n"))
	}
	all = all[:frontMatterEnd(all)]
	h.text = strings.TrimSpace(strings.Join(all, "\n"))
	var key string
	for _, line := range all {
		value, isItem := strings.CutPrefix(strings.TrimSpace(line), "- ")
		if !isItem && !strings.HasPrefix(line, " ") {
			key, value, _ = strings.Cut(line, ":")
		}
		switch value, _, _ = strings.Cut(" "+value, " #"); key {
		case "alwaysApply":
			h.always = strings.TrimSpace(value) == "true"
		case "paths", "globs", "applyTo":
			h.globs = append(h.globs, splitGlobs(value)...)
		}
	}
	if h.always {
		h.globs = nil
	}
	return h
}

// splitGlobs splits at the commas that are outside braces.
func splitGlobs(list string) (globs []string) {
	if list = strings.TrimSpace(list); strings.HasPrefix(list, "[") || list == "]" {
		list = strings.TrimSuffix(strings.TrimPrefix(list, "["), "]")
	}
	depth := 0
	for _, glob := range strings.FieldsFunc(list, func(r rune) bool {
		depth += strings.Count(string(r), "{") - strings.Count(string(r), "}")
		return r == ',' && depth == 0
	}) {
		if glob = strings.Trim(glob, ` "'`); glob != "" {
			globs = append(globs, glob)
		}
	}
	return globs
}

// within limits the rules of a file that holds in a folder, or in "." for all.
func (h header) within(folder string) (within []string) {
	for _, glob := range h.globs {
		glob, excluded := strings.CutPrefix(glob, "!")
		if strings.Trim(glob, "*/") == "" {
			return header{}.within(folder)
		}
		if !strings.Contains(glob, "/") {
			glob = "**/" + glob
		}
		if glob = path.Join(folder, strings.TrimSuffix(glob, "/**/*")); excluded {
			glob = "!" + glob
		}
		within = append(within, glob)
	}
	if len(within) == 0 && folder != "." {
		return []string{folder}
	}
	return within
}
