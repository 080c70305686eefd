package specstory

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// read takes a history in which "|" stands for a blank line.
func read(t *testing.T, history string) (said []host.Utterance) {
	t.Helper()
	if _, err := Replay(strings.NewReader(strings.ReplaceAll(history, "|", "\n\n")), func(one host.Utterance) { said = append(said, one) }); err != nil {
		t.Fatal(err)
	}
	return said
}

func TestOnlyTheUserIsHeard(t *testing.T) {
	for name, history := range map[string]string{
		"oldest":         "## SpecStory|## Title (3/11/2025, 8:11:06 PM)|_**User**_|one|---|_****_|Read file: a|---|_**User**_|two|---",
		"no last rule":   "_**User**_|one|---|_**Assistant**_|ok|_**User**_|two",
		"windows":        "_**User**_\r\n\r\none\r\n\r\n---\r\n\r\n_**User**_\r\ntwo\r\n",
		"bare returns":   "_**User**_\rone\r---\r_**User**_\rtwo",
		"empty message":  "_**User**_|one|---|_**User**_|---|_**User**_|two",
		"subagent":       "_**User**_|one|---|_**User - sidechain (2026-01-02 10:00:00Z)**_|task|---|_**User**_|two",
		"quoted heading": "_**User**_|one|---|_**Agent**_|```md|_**User**_|quoted|```|---|_**User**_|two",
		"quoted history": "_**User**_|one|_**Agent**_|<tool-use><details>|````|---|_**User**_|quoted|````|</details></tool-use>|_**User**_|two",
		"open fence":     "_**User**_|one|---|_**Agent**_|```go|cut short|---|_**User**_|two",
	} {
		var texts []string
		for _, said := range read(t, history) {
			texts = append(texts, said.Text)
		}
		if !slices.Equal(texts, []string{"one", "two"}) {
			t.Errorf("%s: %q", name, texts)
		}
	}
}

func TestSessionDatesAndTurn(t *testing.T) {
	said := read(t, "<!-- Claude Code Session abc (2026-01-02 10:00Z) -->|_**User**_|again|---|_**Agent (model m)**_|"+
		"<think><details><summary>Thought</summary>|hmm|</details></think>|"+
		"<details><summary>Tool use: **command** • Run command: a &amp;&amp; b</summary>|output|</details>|Done.|---|"+
		"_**User (2026-01-03 11:00:00+0100)**_|again|---")
	start := time.Date(2026, time.January, 2, 10, 0, 0, 0, time.UTC)
	turn := lesson.Turn{Request: "again", Said: "Done.", Actions: []lesson.Action{{Tool: "command", Command: "a && b"}}}
	if len(said) != 2 || said[0].ID == said[1].ID || said[1].Session != "abc" || !reflect.DeepEqual(said[1].Turn, turn) ||
		!said[0].At.Equal(start) || !said[1].At.Equal(start.AddDate(0, 0, 1)) {
		t.Errorf("got %+v", said)
	}
}
