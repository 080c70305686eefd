package e2e

import (
	"testing"

	"github.com/tidwall/gjson"

	"rlhf/e2e/mockmodel"
)

func TestARewordedLessonReachesTheSessionThatSawTheOldWords(t *testing.T) {
	const old, reworded = "Always write dates as day, month, year", "Always write dates as ISO 8601"
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp(a)
		id := gjson.Get(w.rlhf("learn", "--json", old), "id").Str
		wantText(t, "the first request", a.start(w, "Say hello", mockmodel.Turn{Text: "Hello, quokka."})[0].Text(a.conversation), old)

		w.rlhf("edit", id, reworded)
		next := last(w.converse(a.command(w, "Say goodbye", true))).Text(a.conversation)
		wantText(t, "the same session", next, "Hello, quokka.")
		wantText(t, "the same session", next, reworded)
	})
}
