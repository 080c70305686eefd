package words

import (
	"fmt"
	"strings"
)

// Counted puts a number before a noun whose plural adds an s.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Listed joins names as a sentence does: "a, b and c".
func Listed(names []string) string {
	if last := len(names) - 1; last > 1 {
		names = []string{strings.Join(names[:last], ", "), names[last]}
	}
	return strings.Join(names, " and ")
}
