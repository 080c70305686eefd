// Package stack grows a goroutine's stack while it is shallow. Moving a deep
// one reads the tables of every function on it, a page fault each in a cold process.
package stack

// This package imports nothing, so it comes before those whose start needs the room.
func init() { Grow() }

// Grow makes room for what a hook usually needs.
func Grow() { reserve(0) }

//go:noinline
func reserve(at int) byte {
	if at == 0 {
		return 0 // the room was made on entry, and stays untouched
	}
	var room [48 << 10]byte
	room[at] = 1
	return room[at/2]
}
