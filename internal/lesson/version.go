package lesson

import (
	"crypto/sha256"
	"encoding/hex"
)

// Version names the lesson as it is worded now: its id, an @ and a hash.
func (l Lesson) Version() string {
	sum := sha256.Sum256([]byte(l.Wording()))
	return l.ID + "@" + hex.EncodeToString(sum[:4])
}
