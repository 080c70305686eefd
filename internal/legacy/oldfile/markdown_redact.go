package oldfile

import "strings"

// RedactMarkdown applies hide to the Markdown file's text. The checksums follow
// their lines, which would otherwise be taken for a person's.
func RedactMarkdown(text string, hide func(string) string) string {
	var renamed []string
	for line := range strings.Lines(text) {
		if clean := hide(line); clean != line {
			renamed = append(renamed, " "+checksum(line), " "+checksum(clean))
		}
	}
	sums := strings.NewReplacer(renamed...)
	var out strings.Builder
	for line := range strings.Lines(hide(text)) {
		if strings.HasPrefix(line, "<!-- rlhf: ") {
			line = sums.Replace(line)
		}
		out.WriteString(line)
	}
	return out.String()
}
