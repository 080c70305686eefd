//go:build !linux && !darwin && !windows

package disk

// OnNetwork cannot tell on this system, and takes every path for local.
func OnNetwork(string) bool { return false }
