package guard

import (
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Writes returns all that the call does to files, but for reading them.
func (a *Analysis) Writes() (writes []tool.File) {
	for _, f := range a.files {
		if f.Access != lesson.Read {
			writes = append(writes, f.File.File)
		}
	}
	return writes
}

// WritesTo returns those that change one file, or delete a folder above it. The
// path is absolute, and has no links.
func (a *Analysis) WritesTo(path string) (writes []tool.File) {
	for _, write := range a.Writes() {
		if _, above := within(write.Path, path); write.Path == path || above && write.Access == lesson.Delete {
			writes = append(writes, write)
		}
	}
	return writes
}
