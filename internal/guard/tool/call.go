// Package tool describes an agent's tool call, whatever the host.
package tool

import (
	"strings"

	"rlhf/internal/lesson"
)

// Call is what a tool call would do.
type Call struct {
	// Name is the host's name for the tool.
	Name string
	// Dir is the absolute folder that relative paths start from.
	Dir string
	// Command is a shell script, if the tool runs one.
	Command string
	// PowerShell marks a Command in that language, not in that of a POSIX shell.
	PowerShell bool
	// Files are what the tool itself does to files.
	Files []File
	// Searches are those of the tool that show lines, from files that globs choose.
	Searches []Search
	// Elsewhere lists the folders in which Command runs something that is
	// another project's to judge.
	Elsewhere []string
}

// Search reads the files below a folder that match one of its globs. A glob
// with no slash matches at any depth, and one that starts with ! leaves files out.
type Search struct {
	Folder string
	Globs  []string
}

// Search notes one below each of the call's Files, or else its Dir, unless no glob is given.
func (c *Call) Search(globs ...string) {
	if strings.Join(globs, "") == "" {
		return
	}
	for _, f := range c.Files {
		c.Searches = append(c.Searches, Search{f.Path, globs})
	}
	if len(c.Files) == 0 {
		c.Searches = []Search{{".", globs}}
	}
}

// File is one access to one file or folder.
type File struct {
	Path string
	// Access is Modify for any write; whether it creates the file is found
	// from the disk.
	Access lesson.Access
	// Added and Removed are the text that an edit puts in and takes out.
	Added, Removed string
	// Whole is set when Added replaces all that the file holds.
	Whole bool
}
