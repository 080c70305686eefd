package dashboard_test

import (
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
)

func (w *world) learn(source lesson.Source, texts ...string) {
	w.withMemory(nil, func(mem *app.App) {
		for _, text := range texts {
			_, err := mem.Learn(w.Context(), memory.Proposal{Lesson: lesson.Lesson{Draft: lesson.Draft{Text: text, Standing: true}, Source: source}})
			w.check(err)
		}
	})
}

func TestManagingLessons(t *testing.T) {
	w := newWorld(t)
	w.expect("location.search + document.cookie", "")
	w.learn(lesson.FromUser, "Never use yarn here", "Keep invoices in cents")
	for _, story := range []struct {
		name string
		run  func(*world)
	}{{"search and change", searchAndChange}, {"keyboard", useKeyboard}, {"review", review}, {"markup stays text", showMarkup}} {
		t.Run(story.name, func(t *testing.T) {
			sub := *w
			sub.T = t
			story.run(&sub)
		})
	}
}

func searchAndChange(w *world) {
	w.open("/lessons")
	w.follow(chromedp.SendKeys(chromedp.CSS("[name=q]"), "yarn"+kb.Enter))
	w.sees("Never use yarn here", "1–1 of 1")
	w.click(".list a")
	for _, c := range [][2]string{
		{"guard-off", "guard off"}, {"guard-on", "guard on"}, {"pin", "Unpin"}, {"forget", "Restore"}, {"restore", "Forget"},
	} {
		w.click("button[value=" + c[0] + "]")
		w.sees(c[1])
	}
	w.do(chromedp.Focus(chromedp.CSS("textarea")), chromedp.KeyEvent(kb.End+", use pnpm"))
	w.click("button[value=edit]")
	w.expect("document.querySelector('h1').innerText", "Never use yarn here, use pnpm")
}

func useKeyboard(w *world) {
	w.open("/lessons")
	w.do(chromedp.KeyEvent(kb.Tab))
	w.expect("document.activeElement.innerText", "Skip to content")
	w.expect("getComputedStyle(document.activeElement).outlineStyle", "solid")
	w.do(chromedp.KeyEvent(kb.Enter + kb.Tab))
	w.follow(chromedp.KeyEvent("invoices" + kb.Enter))
	w.do(chromedp.KeyEvent(kb.Tab + kb.Enter + kb.Tab + kb.Tab + kb.Tab + kb.Tab + kb.Tab))
	w.expect("document.activeElement.innerText", "Keep invoices in cents")
	w.follow(chromedp.KeyEvent(kb.Enter))
	w.do(chromedp.KeyEvent(kb.Tab + kb.Enter + kb.Tab))
	w.follow(chromedp.KeyEvent(kb.Enter))
	w.sees("Unpin")
	w.expect("[...document.querySelectorAll('input:not([type=hidden]), select, textarea')].every(e => e.labels.length)", "true")
}

func review(w *world) {
	w.learn(lesson.FromAgent, "Write dates in UTC", "Name tables in the plural", "Log with slog", "Prefer small commits", "Sort imports by path")
	w.open("/review")
	for _, c := range [][2]string{{"keep", "Keep all 4"}, {"forget", "Keep all 3"}, {"dismiss", "Keep all 2"}} {
		w.click(".list button[value=" + c[0] + "]")
		w.sees(c[1])
	}
	w.click("#keep-all button")
	w.sees("Nothing to review")
}

func showMarkup(w *world) {
	const markup = `"></textarea><script>document.title='ran'</script><img src=x onerror=alert(1)> widget`
	w.learn(lesson.FromAgent, markup)
	for _, path := range []string{"/review", "/lessons?q=" + url.QueryEscape(markup)} {
		w.open(path)
		w.sees(markup)
		w.expect("document.querySelectorAll('script, main img').length", "0")
	}
	w.click(".list a")
	w.expect("document.querySelector('textarea').value", markup)
	w.expect("document.querySelectorAll('script, main img').length", "0")
}
