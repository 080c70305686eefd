package record

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func one(t *testing.T, line string) lesson.Feedback {
	t.Helper()
	got := Decode([]byte(line))
	if !got.Valid || len(got.Records) != 1 {
		t.Fatalf("Decode(%s) = %+v", line, got)
	}
	return got.Records[0]
}

func TestLegacyShapes(t *testing.T) {
	const neg, pos = lesson.Negative, lesson.Positive
	for _, c := range []struct {
		name, line  string
		signal      lesson.Signal
		text, draft string
		intensity   float64
		machine     bool
	}{
		{name: "filler", line: `{"feedback":"negative","reward":-1,"context":"No context provided"}`, signal: neg},
		{name: "half a character", line: `{"feedback":"positive","context":"nice \udcf0\udc9f"}`, signal: pos, text: "nice"},
		{name: "down without reward", line: `{"feedback":"down","reward":null,"context":"a","richContext":{"description":"a"}}`, signal: neg, text: "a"},
		{name: "tool notice", line: `{"feedback":"negative","source":"auto","context":"a"}`, signal: neg, text: "a", machine: true},
		{name: "gate notice", line: `{"signal":"negative","tags":["audit-trail","auto-capture"]}`, signal: neg, machine: true},
		{name: "bare thumbs down", line: `{"signal":"negative","tags":["auto-capture-fallback"]}`, signal: neg},
		{name: "reward only", line: `{"reward":-0.5,"message":"a","intensity":4}`, signal: neg, text: "a", intensity: 0.8},
		{name: "fractional intensity", line: `{"signal":"positive","intensity":0.5}`, signal: pos, intensity: 0.5},
		{name: "huge intensity", line: `{"signal":"positive","intensity":50}`, signal: pos, intensity: 1},
		{name: "payload", line: `{"signal":"negative_implicit","user_message":"{\"session_id\":\"x\",\"prompt\":\"keep {id}\"}"}`, signal: neg, text: "keep {id}"},
		{name: "cut payload", line: `{"signal":"negative","context":"{\"session_id\":\"x\",\"prompt\":\"no \\\"tabs\\\" \\u00"}`, signal: neg, text: `no "tabs"`},
		{name: "payload cut before the prompt", line: `{"signal":"negative","context":"{\"session_id\":\"x\",\"cw"}`, signal: neg},
		{name: "worded rule", line: `{"signal":"negative","context":"a","whatWentWrong":"b","whatToChange":"c"}`, signal: neg, text: "a. b", draft: "c"},
		{name: "object context", line: "\uFEFF" + `{"signal":"thumbs_down","context":{"mistake":"a"},"lesson":"c"}` + "\r", signal: neg, text: "a", draft: "c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := one(t, c.line)
			var draft string
			if len(f.Drafts) > 0 {
				draft = f.Drafts[0].Text
			}
			if f.Signal != c.signal || f.Text != c.text || draft != c.draft || f.Intensity != c.intensity ||
				f.Machine != c.machine || f.ID == "" || f.Via != lesson.ViaLegacy {
				t.Errorf("got %+v", f)
			}
		})
	}
}

func TestDamagedLines(t *testing.T) {
	const whole = `{"signal":"negative","context":"a","richContext":{"domain":"ci"}}`
	for line, want := range map[string]int{
		whole + whole:                        2,
		`{"id":"x","feedback":"nega` + whole: 1,
		`{"id":"x","context":` + whole:       1,
		whole[:len(whole)-1]:                 0,
		`{"context":"got {"level":"bad"}"}`:  0,
		`[1]`:                                0,
		strings.Repeat(`{"a":`, 100_000):     0,
	} {
		if got := Decode([]byte(line)); got.Valid || len(got.Records) != want {
			t.Errorf("Decode(%.80s) = %+v, want %d salvaged", line, got, want)
		}
	}
	if got := Decode([]byte(`{"v":2,"id":"x","signal":"negative"}`)); !got.Newer || len(got.Records) > 0 {
		t.Errorf("a later format gave %+v", got)
	}
}

func TestRecordsOfOneSecondHaveTheirOwnIDs(t *testing.T) {
	a := one(t, `{"timestamp":"2026-02-03T10:20:00Z","feedback":"up","context":"a"}`)
	b := one(t, `{"timestamp":"2026-02-03T10:20:00Z","feedback":"up","context":"b"}`)
	if a.ID == b.ID {
		t.Errorf("both are %s", a.ID)
	}
}

func TestRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringN(1, 20, -1)
		f := lesson.Feedback{
			ID: text.Draw(t, "id"), At: time.Unix(rapid.Int64Range(1, 4e9).Draw(t, "at"), 0).UTC(),
			Signal: rapid.SampledFrom([]lesson.Signal{lesson.Positive, lesson.Negative, lesson.None}).Draw(t, "signal"),
			Text:   rapid.String().Draw(t, "text"), Intensity: rapid.Float64Range(0, 1).Draw(t, "intensity"),
			Source: lesson.FromUser, Turn: lesson.Turn{Said: text.Draw(t, "said")},
			Labels: lesson.Labels{Domain: text.Draw(t, "domain"), Activity: "fix", Outcome: "inefficiency"},
			Drafts: []lesson.Draft{{Text: text.Draw(t, "draft")}},
		}
		line, err := Encode(f)
		if got := Decode(line); err != nil || !reflect.DeepEqual(got.Records, []lesson.Feedback{f}) {
			t.Fatalf("%s gave %+v, %v", line, got, err)
		}
		var old struct {
			Feedback string
			Reward   *float64
			Context  *string
			Tags     []string
		}
		if err := json.Unmarshal(line, &old); err != nil || old.Reward == nil || old.Context == nil || old.Tags == nil ||
			old.Feedback != "positive" && old.Feedback != "negative" {
			t.Fatalf("the old readers would refuse %s", line)
		}
	})
}

func TestRead(t *testing.T) {
	const up = `{"feedback":"up","context":"a"}`
	for _, c := range []struct {
		input   string
		records int
		err     string
	}{
		{"", 0, ""},
		{"\uFEFF" + up + "\r\n\r\n" + up, 2, ""},
		{" [\n" + up + ",\n" + up + "]\n[]" + up, 3, ""},
		{`{"context":"a"}` + up, 1, "record 1: no signal"},
		{up + `{"feedback":"meh"}`, 1, `record 2: unknown signal "meh"`},
		{up + `{"feedback":`, 1, "record 2: bad JSON"},
		{"[" + up, 1, "record 2: bad JSON"},
		{up + "}", 1, "record 2: bad JSON"},
		{`"up"`, 0, "record 1: not a JSON object"},
		{`{"context":"` + strings.Repeat("a", lesson.MaxLineBytes), 0, "record 1: longer than the limit of 32 MiB"},
	} {
		records, message := 0, ""
		for f, err := range Read(strings.NewReader(c.input)) {
			if err != nil {
				message = err.Error()
			} else if f.ID == "" && f.Text == "a" {
				records++
			}
		}
		if records != c.records || !strings.HasPrefix(message, c.err) || (message == "") != (c.err == "") {
			t.Errorf("Read(%.80q) = %d records, %q", c.input, records, message)
		}
	}
}

func TestTwins(t *testing.T) {
	first := one(t, `{"timestamp":"2026-02-11T11:00:01Z","feedback":"negative","context":"a"}`)
	for line, want := range map[string]bool{
		`{"timestamp":"2026-02-11T11:00:02Z","feedback":"positive","context":"a"}`:                               true,
		`{"timestamp":"2026-02-11T06:00:00.1","feedback":"negative","context":"a","actionType":"user_feedback"}`: true,
		`{"timestamp":"2026-02-11T12:00:01Z","feedback":"negative","context":"a"}`:                               false,
		`{"timestamp":"2026-02-11T11:00:02Z","feedback":"positive","context":"b"}`:                               false,
	} {
		if got := Twins(first, one(t, line)); got != want {
			t.Errorf("Twins(%s) = %v", line, got)
		}
	}
}
