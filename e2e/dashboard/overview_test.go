package dashboard_test

import (
	"fmt"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/testenv"
)

const datesOverlap = `[...document.querySelectorAll('.plot .date')].map(e => e.getBoundingClientRect()).some((r, i, all) => i > 0 && r.left < all[i-1].right + 2)`

// work plays a session some days ago.
func (w *world) work(daysAgo, prompts, corrections int) {
	at, session := time.Now().AddDate(0, 0, -daysAgo), fmt.Sprint("ago-", daysAgo)
	w.withMemory(func() time.Time { return at }, func(mem *app.App) {
		for range prompts {
			mem.Activity.Note(lesson.Prompted, session)
		}
		for _, text := range sampleComplaints[:corrections] {
			_, err := mem.Capturer.Capture(w.Context(), english.Read(text), lesson.Feedback{Turn: lesson.Turn{Said: "Done."}, Via: lesson.ViaPrompt, Source: lesson.FromUser, Session: session})
			w.check(err)
		}
	})
}

// fits opens the overview of a period on a narrow screen and on a wide one.
func (w *world) fits(name string, days int) {
	w.Helper()
	for _, width := range []int64{360, 1200} {
		w.do(chromedp.EmulateViewport(width, 900))
		w.open(fmt.Sprint("/?days=", days))
		w.shoot(fmt.Sprint(name, "-", width))
		w.expect(datesOverlap, "false")
		w.expect("document.documentElement.scrollWidth", fmt.Sprint(width))
	}
}

func TestOverviewTellsTheTruth(t *testing.T) {
	w := newWorld(t)
	w.sees("rlhf init")
	setUp := exec.Command(testenv.Binary(t), "-C", w.dir, "init", "--host", "claude", "--no-model")
	setUp.Env = []string{"HOME=" + os.Getenv("HOME"), "RLHF_HOME=" + os.Getenv("RLHF_HOME"), "PATH=/usr/bin:/bin"}
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	w.fits("first-run", 90)
	w.sees("The hooks are set up")
	w.expect("document.body.innerText.includes('rlhf init')", "false")

	w.work(300, 60, 0)
	w.fits("quiet", 14)
	w.sees("No prompts were counted in the last 14 days", time.Now().UTC().Format("2 Jan 2006")+", UTC")
	w.click(`a[href="/?days=365"]`)
	w.expect("document.querySelector('.plot rect').getBoundingClientRect().height >= 2", "true")

	for i, daysAgo := range []int{0, 1, 3, 4, 8, 13} {
		w.work(daysAgo, 6+3*i, i%4)
		w.fits("small", 14)
		w.expect("document.querySelectorAll('.plot rect.earlier').length", fmt.Sprint(i+1))
	}
	w.sees("Prompts and corrections")

	w.withMemory(nil, func(mem *app.App) {
		for _, program := range []string{"yarn", "npm", "pip", "curl", "wget", "sudo", "docker", "make"} {
			entry, err := mem.AddGuard(w.Context(), memory.GuardRequest{Text: "Never run `" + program + "`", Source: lesson.FromUser})
			w.check(err)
			mem.Activity.NoteBlock(lesson.Deny, "now", []string{entry.ID})
			if program == "yarn" {
				_, err = mem.Forget(w.Context(), entry.ID)
				w.check(err)
			}
		}
	})
	w.fits("year", 365)
	w.sees("8 by guards")
	w.click("#stopped .whole-list")
	w.expect("document.querySelectorAll('#stopped li').length", "8")
	w.sees("forgotten", "by guard, last 365 days")
}
