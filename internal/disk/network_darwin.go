package disk

import "golang.org/x/sys/unix"

// OnNetwork reports whether an existing path is on a network file system.
func OnNetwork(path string) bool {
	var info unix.Statfs_t
	return unix.Statfs(path, &info) == nil && info.Flags&unix.MNT_LOCAL == 0
}
