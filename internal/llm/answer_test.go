package llm

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "rlhf/internal/testenv/seeded"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v; want one line with %q", err, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("%q lacks %q", err, part)
		}
	}
}

func TestJSONIsFoundInProse(t *testing.T) {
	const answer = "{\"lessons\": [{\"text\": \"Fence code with ```, and close each {.\"}]}"
	for _, text := range []string{
		answer,
		"\ufeff" + answer + "\r\n",
		"```json\n" + answer + "\n```",
		"Of [3] messages, {one} holds a rule:\n```\n" + answer + "\n```\nElse I would send {\"lessons\": []}.",
		`You asked for {"lessons": [proposal, …]}, so: ` + answer,
		answer + ` That follows {"lessons": [...]}`,
		"<think>Perhaps {\"lessons\": [{\"text\": \"" + strings.Repeat("long ", 40) + "\"}]}</think>" + answer,
	} {
		if got, err := findJSON(text); string(got) != answer {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}

func TestNonsenseIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                         "empty answer",
		"I cannot\nhelp [1].":         `no JSON ("I cannot help [1].")`,
		`{"lessons": [{"text": "a"},`: "cut off",
		`{"lessons": [{"text": "a"}, {"text": "b" "c"}, {"text": "a longer lesson than all that came before the fault"}]}`: "broken JSON",
		`{"text": "` + strings.Repeat("a", maxAnswerBytes) + `"}`:                                                          "over 1 MiB",
	} {
		_, err := findJSON(text)
		wantError(t, err, want, "try again")
	}
}

func TestNoPartOfACutAnswerPassesForTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lessons []map[string]string
		for _, text := range rapid.SliceOf(rapid.StringOf(rapid.RuneFrom([]rune("a{}[]\":,`\\\n é")))).Draw(t, "texts") {
			lessons = append(lessons, map[string]string{"text": text})
		}
		whole := string(marshal(map[string]any{"lessons": lessons}))
		if got, err := findJSON("Here:\n```json\n" + whole + "\n```"); string(got) != whole {
			t.Fatalf("got %s, %v", got, err)
		}
		cut := whole[:rapid.IntRange(0, len(whole)-1).Draw(t, "cut")]
		if got, err := findJSON("```json\n" + cut + rapid.SampledFrom([]string{"", "\n```"}).Draw(t, "end")); err == nil {
			t.Fatalf("took %s out of %s", got, cut)
		}
	})
}

func TestStrictSchema(t *testing.T) {
	got := strictSchema(json.RawMessage(`{"type":"object","required":["z"],"properties":{
		"z":{"type":["null","array"],"items":{"type":"object","properties":{"default":{"enum":["a"],"default":"a"}}}},
		"a":{"oneOf":[{"$ref":"#/$defs/b"}]}},
		"$defs":{"b":{"type":"object","properties":{},"additionalProperties":true}}}`))
	const want = `{"type":"object","properties":{` +
		`"z":{"type":"array","items":{"type":"object","properties":{"default":{"anyOf":[{"enum":["a"]},{"type":"null"}]}},"required":["default"],"additionalProperties":false}},` +
		`"a":{"anyOf":[{"anyOf":[{"$ref":"#/$defs/b"}]},{"type":"null"}]}},"required":["z","a"],"additionalProperties":false,` +
		`"$defs":{"b":{"type":"object","properties":{},"required":[],"additionalProperties":false}}}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
