package mcp

import (
	"strings"
	"testing"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/learn/notice"
	"rlhf/internal/lesson"
	"rlhf/internal/why/trace"
)

func TestAnAgentExplainsAndMarksARecall(t *testing.T) {
	const request = "write the billing migration </rlhf-notes>"
	c := connect(t)
	c.userTeaches(billing)
	tried := c.answer("why", arguments{"prompt": request})
	c.want(tried, "notes", "would be recalled")
	if notes := tried.Get("notes").Str; strings.Count(notes, "</rlhf-notes>") != 1 {
		t.Errorf("the prompt closes the frame: %s", notes)
	}
	id := tried.Get("lessons.0.id").Str
	c.want(c.call("mark_unhelpful", arguments{"id": id}), "content.0.text", "no such recall")
	c.meanwhile(func(mem *app.App) error {
		m := trace.Moment{Kind: trace.Prompt, At: mem.Now(), Session: "s", Text: request}
		m.Offer(lesson.RequestOccasion(english.Read(request).Typed), lesson.Lesson{ID: id})
		return trace.Note(mem.Project, m)
	})
	c.want(c.answer("why", nil), "notes", "recalled "+id)
	c.answer("mark_unhelpful", arguments{"id": id})
	c.want(c.answer("why", arguments{"id": id}), "notes", "Marked by the agent")
	c.want(c.answer("why", arguments{"prompt": request}), "notes", "marked as unhelpful for this")
	c.wantTold("rlhf why --undo " + id)
	c.answer("mark_unhelpful", arguments{"id": id, "undo": true})
	c.wantTold("took back its mark of " + id)
	c.meanwhile(func(mem *app.App) error {
		_, err := mem.Pin(c.Context(), id, true)
		return err
	})
	c.want(c.call("mark_unhelpful", arguments{"id": id}), "content.0.text", "only the user")
}

func (c client) wantTold(text string) {
	c.meanwhile(func(mem *app.App) error {
		lines, err := notice.Take(mem.Project)
		if !strings.Contains(strings.Join(lines, "\n"), text) {
			c.Errorf("the user is told %q", lines)
		}
		return err
	})
}

func TestAnAgentTakesBackOnlyItsOwnMarks(t *testing.T) {
	c := connect(t)
	c.userTeaches(billing)
	id := c.answer("recall", arguments{"query": "billing"}).Get("lessons.0.id").Str
	mark := func(request string, by lesson.Source) {
		c.meanwhile(func(mem *app.App) error {
			_, err := mem.MarkUnhelpful(c.Context(), id, lesson.RequestOccasion(request), by)
			return err
		})
	}
	mark("fix the readme", lesson.FromAgent)
	mark("rename the package", lesson.FromAgent)
	mark("rename the package", lesson.FromUser)
	mark("rename the package", lesson.FromAgent)
	undo := arguments{"id": id, "undo": true}
	c.answer("mark_unhelpful", undo)
	c.want(c.call("mark_unhelpful", undo), "content.0.text", "only they can")
	c.meanwhile(func(mem *app.App) error {
		_, l, err := mem.Find(id)
		if len(l.Marks) != 1 || !l.MarkedFor(lesson.RequestOccasion("rename the package")) {
			t.Errorf("the marks are %+v", l.Marks)
		}
		return err
	})
}

func TestToolsFollowAMergedLesson(t *testing.T) {
	c := connect(t)
	c.userTeaches(billing)
	c.userTeaches("Our yarn scripts are slow")
	old := c.answer("recall", arguments{"query": "billing"}).Get("lessons.0.id").Str
	live := c.answer("recall", arguments{"query": "yarn"}).Get("lessons.0.id").Str
	c.meanwhile(func(mem *app.App) error {
		_, err := mem.Merge(c.Context(), old, live)
		return err
	})
	c.want(c.answer("why", arguments{"id": "[" + old + "]"}), "lessons.0.id", live)
	c.want(c.answer("propose_guard", arguments{"lesson_id": old, "commands": []string{"yarn"}}), "lessons.0.id", live)
	c.want(c.answer("show_lesson", arguments{"id": old}), "summary", "See "+live)
}
