package record

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

var fuzzSeeds = []string{
	`{"id":"a","timestamp":"2026-01-05T10:00:00Z","feedback":"negative","context":"never use yarn","tags":["x"],"intensity":3}`,
	`{"signal":"positive","context":"{\"prompt\":\"good, thanks`,
	`{"feedback":"up","context":"a"}{"feedback":"down","context":"b"}`,
	`[{"reward":-1,"context":"a"}, 3] []`,
}

func FuzzDecode(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		for _, first := range Decode(line).Records {
			encoded, err := Encode(first)
			if err != nil {
				t.Fatal(err)
			}
			again := Decode(encoded).Records
			if first.ID == "" || len(again) != 1 {
				t.Fatalf("%+v came back as %+v", first, again)
			}
			if again[0].Signal != first.Signal || utf8.ValidString(first.Text) && again[0].Text != first.Text {
				t.Errorf("%+v came back as %+v", first, again[0])
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range fuzzSeeds {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		count := 0
		for feedback, err := range Read(bytes.NewReader(input)) {
			if count++; count > len(input) {
				t.Fatal("more records than bytes")
			}
			if _, encodeErr := Encode(feedback); err == nil && encodeErr != nil {
				t.Errorf("accepted a record that cannot be stored: %v", encodeErr)
			}
		}
	})
}
