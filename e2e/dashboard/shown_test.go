package dashboard_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/store"
)

// fill records lessons that await review, the last of them first in the queue.
func (w *world) fill(n int) {
	w.withMemory(nil, func(mem *app.App) {
		w.check(mem.Own.Update(w.Context(), func(tx *store.Tx) error {
			for i := range n {
				l := lesson.Lesson{
					Draft: lesson.Draft{Text: fmt.Sprintf("Service s%d reads queue q%d", i, i), Standing: true}, Type: lesson.Fact,
					Labels: lesson.Labels{Scene: lesson.General}, Source: lesson.FromUser, Status: lesson.Active, Evidence: 1, Strength: 0.5,
				}
				if _, err := tx.Record(lesson.Event{Op: lesson.OpCreated, At: mem.Now(), ID: fmt.Sprintf("%012d", i), Lesson: &l}); err != nil {
					return err
				}
			}
			return nil
		}))
	})
}

func (w *world) expectWaiting(want int) {
	w.Helper()
	w.withMemory(nil, func(mem *app.App) {
		queue, err := mem.Reporter.ReviewQueue()
		if w.check(err); len(queue) != want {
			w.Fatalf("%d lessons await review, want %d", len(queue), want)
		}
	})
}

func (w *world) number(expression string) float64 {
	n, err := strconv.ParseFloat(w.eval(expression), 64)
	w.check(err)
	return n
}

// doubleClick presses twice at one point. The second press comes at once, or
// else lands on the page that the first has loaded.
func (w *world) doubleClick(selector string, onNextPage bool) {
	element := fmt.Sprintf("document.querySelector(%q)", selector)
	w.eval(element + ".scrollIntoView({block: 'center'})")
	x, y := w.number(element+".getBoundingClientRect().x")+9, w.number(element+".getBoundingClientRect().y")+9
	first, second := chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y, chromedp.ClickCount(2))
	if !onNextPage {
		w.follow(chromedp.Steps(first, second))
		return
	}
	w.load(first)
	// The page is held at 400 ms, so that a slow machine still tests a double click.
	w.eval(`(main => { main.style.animationName = 'none'; main.offsetWidth; main.style.animationName = '';
		main.getAnimations().forEach(a => { a.pause(); a.currentTime = 400 }) })(document.querySelector('main'))`)
	w.expect("[...document.querySelectorAll('main button')].every(b => getComputedStyle(b).pointerEvents == 'none')", "true")
	w.do(second)
	w.eval("document.getAnimations().forEach(a => a.finish())")
}

func (w *world) inView(selector string) {
	w.Helper()
	w.expect(fmt.Sprintf("(r => r.top >= 0 && r.bottom <= innerHeight)(document.querySelector(%q).getBoundingClientRect())", selector), "true")
}

func TestADoubleClickCountsOnce(t *testing.T) {
	w := newWorld(t)
	w.fill(60)
	const row = "#row-000000000045"
	for _, onNextPage := range []bool{false, true} {
		for _, button := range []string{"keep", "forget", "dismiss"} {
			w.open("/review")
			w.doubleClick(row+" [value="+button+"]", onNextPage)
			w.expectWaiting(59)
			w.expect("scrollY > 300", "true")
			w.inView(row)
			w.expect("document.querySelector('"+row+" .notice').innerText.includes('Service s45 reads')", "true")
			w.expect("document.body.innerText.includes('Service s34 ')", "false")
			w.click(".notice button")
			w.inView(row)
			w.expectWaiting(60)
		}
		w.open("/review")
		w.doubleClick("#keep-all button", onNextPage)
		w.sees("and 24 other lessons", "35 more to review")
		w.expectWaiting(35)
		w.click(".notice button")
		w.expectWaiting(60)
	}
	for _, width := range []int64{1200, 360} {
		w.do(chromedp.EmulateViewport(width, 700))
		w.open("/review")
		w.click(".list li:nth-child(2) [value=forget]")
		w.inView(".notice")
		w.expect("document.documentElement.scrollWidth", fmt.Sprint(width))
		w.shoot(fmt.Sprint("dropped-", width))
	}
	w.open("/lessons/000000000001")
	w.doubleClick("[value=pin]", true)
	w.sees("Pinned “Service s1 reads", "Unpin")
}

func (w *world) write(field, text string) {
	w.eval(fmt.Sprintf("document.querySelector('[name=%s]').value = %q", field, text))
}

func TestAStaleTabOverwritesNothing(t *testing.T) {
	w := newWorld(t)
	w.fill(2)
	const path = "/lessons/000000000001"
	w.open(path)
	other := w.tab(path)
	other.write("text", "The ledger reads the billing queue")
	other.click("[value=edit]")

	w.write("tags", "queues")
	w.click("[value=edit]")
	w.expect("document.querySelector('h1').innerText", "The ledger reads the billing queue")
	w.inView(".notice")
	w.expect("scrollY > 0", "true")

	other.write("text", "The ledger reads two queues")
	other.click("[value=edit]")
	w.write("text", "Nothing reads that queue")
	w.click("[value=edit]")
	w.sees("Not saved", "The ledger reads two queues")
	w.expect("document.querySelector('[name=text]').value", "Nothing reads that queue")
	w.click("[value=edit]")
	w.expect("document.querySelector('h1').innerText", "Nothing reads that queue")

	other.open("/review")
	w.click("[value=forget]")
	other.click("#row-000000000001 [value=keep]")
	other.sees("Nothing was done to “Nothing reads that queue”: it is forgotten")
}

func TestEditingFoldersAndExamples(t *testing.T) {
	w := newWorld(t)
	w.learn(lesson.FromUser, "Never use yarn here")
	w.open("/lessons")
	w.click(".list a")
	w.write("quotes", "please never use yarn here")
	w.write("requests", "add a package\nbump the lockfile")
	w.write("stops", "yarn add zod")
	w.write("passes", "pnpm add zod\nedit: README.md adding: yarn add")
	w.click("[value=edit]")
	w.sees("guard on", "please never use yarn here", "bump the lockfile", "edit README.md, adding yarn add")
	w.write("folders", "web")
	w.click("[value=edit]")
	w.sees("guard proposed", "(within web/)", "no longer acts", "It fails its examples", "it does not stop `yarn add zod`")
	for _, width := range []int64{360, 1200} {
		w.do(chromedp.EmulateViewport(width, 900))
		w.expect("document.documentElement.scrollWidth", fmt.Sprint(width))
		w.shoot(fmt.Sprint("paused-", width))
	}
	w.click("[value=guard-on]")
	w.sees("Nothing was done", "guard proposed")
	w.write("stops", "cd web && yarn add zod")
	w.click("[value=edit]")
	w.click("[value=guard-on]")
	w.sees("guard on")
	w.expect("document.querySelector('#failures')", "null")
}

func TestErrorPagesAndSigningIn(t *testing.T) {
	w := newWorld(t)
	w.fill(1)
	w.open("/nowhere")
	w.sees("No such page", "Overview")
	// The cookie is for 127.0.0.1 alone.
	w.origin = "http://localhost" + w.origin[len("http://127.0.0.1"):]
	w.open("/lessons/000000000000")
	w.sees("Open the whole address")
	w.expect("getComputedStyle(document.querySelector('.card')).borderRadius", "12px")
	w.shoot("refused")
	w.open("/lessons/000000000000?" + w.token)
	w.sees("Service s0 reads")
	w.expect("location.search", "")
}
