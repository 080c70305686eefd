package embed

import "syscall"

// prefault maps the pages of b, which must start at one, in a single call.
// Kernels before 5.14 refuse, and the pages then fault in as they are read.
func prefault(b []byte) {
	const populateRead = 22 // MADV_POPULATE_READ
	_ = syscall.Madvise(b, populateRead)
}

// preferHugePages has whatever of b must come from the disk cached in huge
// pages, where the file system can. Every later process then maps and unmaps
// megabytes at a time.
func preferHugePages(b []byte) { _ = syscall.Madvise(b, syscall.MADV_HUGEPAGE) }
