package export

import (
	"bytes"
	"encoding/csv"
	"os/exec"
	"strings"
	"testing"
	"time"

	"rlhf/internal/testenv"
)

func fill(t *testing.T, table Table, err error, rows ...Row) {
	t.Helper()
	for _, row := range rows {
		if err == nil {
			err = table.Add(row)
		}
	}
	if err == nil {
		err = table.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestCSVCellsAreNeverFormulas(t *testing.T) {
	for text, escaped := range map[string]bool{
		"=1+1": true, "+1": true, "-1": true, "@SUM(A1)": true, "\tx": true, "\rx": true, "  =1": true, "\u3000＝1": true,
		"\u200b＋1": true, "－1": true, "＠x": true, "a=1": false, "a,\"=1\"\n=2": false, " x": false,
	} {
		var out bytes.Buffer
		table, err := NewCSV(&out, Row{{"text", ""}})
		fill(t, table, err, Row{{"text", text}})
		want := text
		if escaped {
			want = "'" + text
		}
		if got, err := csv.NewReader(&out).ReadAll(); err != nil || len(got) != 2 || got[1][0] != want {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	}
}

func TestMarkdownTextIsInert(t *testing.T) {
	for text, want := range map[string]string{
		"# Title\n- item":           `\# Title - item`,
		"1. Use <img src=x> &amp;":  `1\. Use &lt;img src=x\> \&amp;`,
		"![a](https://example.com)": `!\[a\](https\://example.com)`,
		"see @secrets.md, `*x*`":    "see \\@secrets.md, \\`\\*x\\*\\`",
		"www.example.com 0.5":       `www\.example.com 0.5`,
	} {
		if got := inert(text); got != want {
			t.Errorf("inert(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPyArrowReadsParquet(t *testing.T) {
	const script = `
import io, sys, pyarrow.parquet as pq
file = pq.ParquetFile(io.BytesIO(sys.stdin.buffer.read()))
table = file.read()
table.validate(full=True)
for i, row in enumerate(table.to_pylist()):
    assert row["text"] == "é" * 1000 + str(i % 2) and row["n"] == -i and row["share"] == i / 4 and row["odd"] == (i % 2 == 1), row
    assert row["at"] is None if i % 3 == 0 else row["at"].timestamp() == i, row
print(table.num_rows, file.num_row_groups, *table.schema.types, end="")`
	row := func(i int) Row {
		var at time.Time
		if i%3 != 0 {
			at = time.Unix(int64(i), 0)
		}
		return Row{{"text", strings.Repeat("é", 1000) + "01"[i%2:][:1]}, {"n", -i}, {"share", float64(i) / 4}, {"odd", i%2 == 1}, {"at", at}}
	}
	for count, want := range map[int]string{0: "0 0", 9001: "9001 2"} {
		var rows []Row
		for i := range count {
			rows = append(rows, row(i))
		}
		var file bytes.Buffer
		table, err := NewParquet(&file, row(0))
		fill(t, table, err, rows...)
		cmd := exec.CommandContext(t.Context(), testenv.Python(t), "-c", script)
		cmd.Stdin = &file
		if got, err := cmd.CombinedOutput(); err != nil || string(got) != want+" string int64 double bool timestamp[ms, tz=UTC]" {
			t.Errorf("%d rows: %v\n%s", count, err, got)
		}
	}
}
