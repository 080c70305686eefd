package backup

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"rlhf/internal/jsonl"
	"rlhf/internal/store/record"
)

func TestRedactChangesOnlySecrets(t *testing.T) {
	for line, want := range map[string]string{
		`{"id":"a", "x":[1.0,{"y":"use DB_PASSWORD=plum-Otter-7431 here"}]}`: `{"id":"a", "x":[1.0,{"y":"use DB_PASSWORD=[redacted] here"}]}`,
		`{"id":"a","password":"plum-Otter-7431","tags":["token"]}`:           `{"id":"a","password":"[redacted]","tags":["token"]}`,
		`torn DB_PASSWORD=plum-Otter-7431 {"id":"a"}`:                        `torn DB_PASSWORD=[redacted] {"id":"a"}`,
	} {
		if got := Redact(Feedback, []byte(line)); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARedactedRecordKeepsItsName(t *testing.T) {
	for _, line := range []string{
		`{"feedback":"down","context":"DB_PASSWORD=plum-Otter-7431 leaked"}`,
		"{\"feedb{\"feedback\":\"down\",\"context\":\"half a character \xe4\"}",
	} {
		before, after := record.Decode([]byte(line)), record.Decode(Redact(Feedback, []byte(line)))
		if len(after.Records) != 1 || after.Records[0].ID != before.Records[0].ID {
			t.Errorf("%q became %+v", line, after)
		}
	}
}

func TestEveryCutIsNoticed(t *testing.T) {
	var out bytes.Buffer
	w, _ := NewWriter(&out, time.Unix(0, 0))
	for _, line := range []string{`{"v":1,"id":"a"}`, `{"torn`} {
		if err := w.Add(Journal, jsonl.Line{Bytes: []byte(line)}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	whole := strings.TrimSpace(out.String())
	read := func(text string) error { return Read(strings.NewReader(text), func(Log, []byte) error { return nil }) }
	for end := range len(whole) + 1 {
		if err := read(whole[:end]); (err == nil) != (end == len(whole)) {
			t.Errorf("%q: %v", whole[:end], err)
		}
	}
	lines := strings.SplitAfter(whole, "\n")
	for _, bad := range []string{lines[0] + lines[2] + lines[3], whole + "\n" + whole, strings.Replace(whole, `{"v":1`, `{"v":2`, 1)} {
		if read(bad) == nil {
			t.Errorf("accepted %s", bad)
		}
	}
}
