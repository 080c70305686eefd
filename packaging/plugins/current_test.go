package main

import (
	"io/fs"
	"os"
	"testing"
)

func TestCommittedFilesAreCurrent(t *testing.T) {
	const remedy = "run `go run ./packaging/plugins` at the top of the repository, and commit what it writes"
	top, wanted := os.DirFS("../.."), generate()
	for name, text := range wanted {
		if found, _ := fs.ReadFile(top, name); string(found) != text {
			t.Errorf("%s is missing or out of date: %s", name, remedy)
		}
	}
	for _, folder := range ownFolders() {
		err := fs.WalkDir(top, folder, func(name string, entry fs.DirEntry, err error) error {
			if _, known := wanted[name]; err == nil && !known && !entry.IsDir() {
				t.Errorf("%s is no longer generated: %s", name, remedy)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}
