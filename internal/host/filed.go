package host

import "io"

// Filed is a transcript's text with its path, for a host whose transcripts name
// neither their session nor their project.
type Filed struct {
	io.Reader
	Path string
}

// PathOf returns the path of a transcript that is Filed, or else "".
func PathOf(transcript io.Reader) string {
	filed, _ := transcript.(Filed)
	return filed.Path
}
