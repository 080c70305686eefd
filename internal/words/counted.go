package words

import "fmt"

// Counted puts a number before a noun whose plural adds an s.
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
