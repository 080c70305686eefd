package export

import (
	"io"
	"strings"

	"rlhf/internal/words"
)

type markdownTable struct{ out io.Writer }

// NewMarkdown starts a list for people to read: an item for each row's text,
// with its other cells on a line below.
func NewMarkdown(out io.Writer, title string) (Table, error) {
	_, err := io.WriteString(out, "# "+title+"\n\n")
	return markdownTable{out}, err
}

func (t markdownTable) Add(row Row) error {
	text, details := "(no words)", []string{}
	for _, cell := range row {
		switch value := cell.String(); {
		case words.OneLine(value) == "" || cell.Value == false:
		case cell.Name == "text":
			text = inert(value)
		case cell.Value == true:
			details = append(details, cell.Name)
		default:
			details = append(details, cell.Name+": "+inert(value))
		}
	}
	_, err := io.WriteString(t.out, "- "+text+"\n  - "+strings.Join(details, " · ")+"\n")
	return err
}

func (markdownTable) Close() error { return nil }

// inert escapes text so that it renders as itself, on one line: no markup,
// HTML, image or link, and no import for an agent that reads the file.
func inert(text string) string {
	text = words.OneLine(text)
	afterNumber := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var out strings.Builder
	for i, r := range text {
		if r == '<' {
			out.WriteString("&lt;")
			continue
		}
		opensBlock := i == 0 && strings.ContainsRune("-+=#", r) || i == afterNumber && (r == '.' || r == ')') && (i+1 == len(text) || text[i+1] == ' ')
		opensLink := strings.HasPrefix(text[i:], "://") || r == '.' && i >= 3 && strings.EqualFold(text[i-3:i], "www")
		if opensBlock || opensLink || strings.ContainsRune("\\`*_[]>&|~@$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}
