//go:build !linux

package embed

// prefault leaves the pages to fault in as they are read.
func prefault([]byte) {}

func preferHugePages([]byte) {}
