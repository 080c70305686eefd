package lesson

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"rlhf/internal/words"
)

// IDFor derives an id from a Canonical text, so that the same words get the same id in every store.
func IDFor(canonicalText string, attempt int) string {
	sum := sha256.Sum256(fmt.Append(nil, canonicalText, "\x00", attempt))
	return hex.EncodeToString(sum[:5])
}

// Canonical is the form in which two wordings count as the very same.
func Canonical(text string) string { return strings.TrimRight(words.Fold(text), ".!。 ") }
