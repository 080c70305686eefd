package export

import (
	"encoding/csv"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"
)

type csvTable struct{ out *csv.Writer }

// NewCSV starts a CSV file with the columns of a sample row.
func NewCSV(out io.Writer, sample Row) (Table, error) {
	names := make([]string, len(sample))
	for i, cell := range sample {
		names[i] = cell.Name
	}
	table := csvTable{csv.NewWriter(out)}
	return table, table.out.Write(names)
}

func (t csvTable) Add(row Row) error {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = noFormula(cell.String())
	}
	return t.out.Write(cells)
}

func (t csvTable) Close() error {
	t.out.Flush()
	return t.out.Error()
}

// noFormula puts an apostrophe before text that a spreadsheet would evaluate.
func noFormula(text string) string {
	visible := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf) })
	first, _ := utf8.DecodeRuneInString(visible)
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.ContainsAny(text[:len(text)-len(visible)], "\t\r\n") {
		return "'" + text
	}
	return text
}
