package dashboard_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"rlhf/internal/app"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	_ "rlhf/internal/store/sqlite"
)

var screenshots = flag.String("screenshots", "", "save a picture of each page in this `folder`")

// sampleRules are made up, as is all of the sample.
var sampleRules = []string{
	"Never use yarn here, use pnpm",
	"Never force push to main",
	"Always run the tests before you commit",
	"Never edit files in src/generated/",
	"Never use console.log in this repo",
	"Always store prices as integer cents",
	"Never mock the database in integration tests",
	"Always ask before adding a dependency",
	"Always write a rollback for each database migration",
}

var sampleComplaints = []string{
	"no, that's wrong, the tests are still failing", "still broken", "wrong, you lied: you said the tests passed",
	"no, you broke the build", "that's wrong, the PR is incomplete", "no, that's not what I asked for",
	"wrong, you made that API up", "no, you pushed to the wrong branch", "wrong, you leaked the API key in the logs",
}

var samplePraise = []string{"perfect, thanks", "great, the tests pass now", "nice work on the PR", "perfect, that fixed the bug"}

func (w *world) withMemory(now func() time.Time, run func(*app.App)) {
	mem, err := app.Open(app.Options{Dir: w.dir, Now: now})
	w.check(err)
	w.check(mem.Own.Create())
	w.check(mem.CatchUp(w.Context(), app.Thorough))
	run(mem)
	w.check(mem.Close())
}

// seed plays twelve weeks of sessions in which corrections grow rarer, and
// returns the lessons of sampleRules.
func (w *world) seed() (ids []string) {
	const days, prompts = 84, 16
	random, now := rand.New(rand.NewPCG(1, 2)), time.Now().Truncate(24*time.Hour).AddDate(0, 0, -days).Add(9*time.Hour)
	pick := func(from []string) string { return from[random.IntN(1+random.IntN(len(from)))] }
	w.withMemory(func() time.Time { return now }, func(mem *app.App) {
		for day := range days {
			session := fmt.Sprint("session-", day)
			say := func(text string, turn lesson.Turn) *memory.Captured {
				now = now.Add(time.Minute)
				captured, err := mem.Capturer.Capture(w.Context(), english.Read(text), lesson.Feedback{Turn: turn, Via: lesson.ViaPrompt, Source: lesson.FromUser, Host: "claude", Session: session})
				w.check(err)
				return captured
			}
			for range prompts {
				mem.Activity.Note(lesson.Prompted, session)
				if chance := random.Float64(); chance < 0.25-0.19*float64(day)/days {
					say(pick(sampleComplaints), lesson.Turn{Said: "Done."})
				} else if chance > 0.95 {
					say(pick(samplePraise), lesson.Turn{Said: "Done."})
				}
			}
			switch {
			case day < len(sampleRules):
				turn := lesson.Turn{}
				if day == 0 {
					turn.Actions = []lesson.Action{{Tool: "Bash", Command: "yarn add zod"}}
				}
				ids = append(ids, say(sampleRules[day], turn).Outcomes[0].Lesson.ID)
			case day == 30 || day == 81:
				say(sampleRules[6], lesson.Turn{})
			case day == 82:
				say(sampleRules[7], lesson.Turn{})
			case day%3 > 0:
				mem.Activity.NoteBlock(lesson.Deny, session, []string{pick(ids[:5])})
			}
			mem.Activity.Note(lesson.Recalled, session, ids[:min(8, len(ids))]...)
			now = now.Truncate(24 * time.Hour).Add(33 * time.Hour)
		}
	})
	return ids
}

func TestSamplePagesFitEveryScreen(t *testing.T) {
	w := newWorld(t)
	w.sees("Nothing is recorded here yet")
	w.shoot("empty")
	ids := w.seed()
	pages := map[string]string{"overview": "/", "lessons": "/lessons", "lesson": "/lessons/" + ids[0], "review": "/review"}
	for _, look := range []struct {
		name, theme, background string
		width                   int64
	}{{"light", "light", "rgb(246, 245, 241)", 1200}, {"dark", "dark", "rgb(17, 21, 20)", 1200}, {"narrow", "auto", "rgb(246, 245, 241)", 360}} {
		w.do(chromedp.EmulateViewport(look.width, 900))
		w.click("button[value=" + look.theme + "]")
		for name, path := range pages {
			w.open(path)
			w.shoot(name + "-" + look.name)
			w.expect("getComputedStyle(document.body).backgroundColor", look.background)
			w.expect("document.documentElement.scrollWidth", fmt.Sprint(look.width))
		}
	}
	w.fits("large", 90)
	w.sees("corrections fell", sampleRules[0], sampleRules[6])
}

func (w *world) shoot(name string) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(w.browser, chromedp.FullScreenshot(100))
	w.check(err)
	w.check(os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o600))
}
