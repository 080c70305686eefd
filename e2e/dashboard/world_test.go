// Package dashboard_test drives rlhf dashboard in headless Chromium.
package dashboard_test

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"rlhf/internal/testenv"
)

// patience bounds a test that waits for something that never comes.
const patience = 3 * time.Minute

func TestMain(m *testing.M) {
	m.Run()
	testenv.Cleanup()
}

// world is a browser that has been let into the dashboard of a scratch project.
type world struct {
	*testing.T
	browser            context.Context
	dir, origin, token string
}

func newWorld(t *testing.T) *world {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Missing(t, "chromium is not on PATH; .ci/run installs it")
	}
	binary := testenv.Binary(t)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("RLHF_HOME", t.TempDir())
	t.Setenv("RLHF_MODEL", "")
	w := &world{T: t, dir: filepath.Join(t.TempDir(), "sample-shop")}
	w.check(os.Mkdir(w.dir, 0o700))
	address := w.serve(binary)
	w.origin, w.token, _ = strings.Cut(address, "/?")
	w.launch(chromium)
	w.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
	return w
}

// serve starts the dashboard, which must end cleanly on Ctrl-C.
func (w *world) serve(binary string) (address string) {
	cmd := exec.Command(binary, "-C", w.dir, "dashboard")
	out, err := cmd.StdoutPipe()
	w.check(err)
	w.check(cmd.Start())
	w.Cleanup(func() {
		w.check(cmd.Process.Signal(os.Interrupt))
		w.check(cmd.Wait())
	})
	address, err = bufio.NewReader(out).ReadString('\n')
	w.check(err)
	return strings.TrimSpace(address)
}

func (w *world) launch(chromium string) {
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(chromium), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking " +
		"disable-component-update disable-sync disable-dev-shm-usage hide-scrollbars allow-pre-commit-input " +
		"disable-backgrounding-occluded-windows disable-renderer-backgrounding") {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	w.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	w.Cleanup(cancel)
	w.browser, cancel = chromedp.NewContext(ctx)
	w.Cleanup(cancel)
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

type step = chromedp.Action[chromedp.Void]

func (w *world) do(steps ...step) {
	w.Helper()
	w.check(chromedp.Do(w.browser, steps...))
}

// follow takes a step that loads a page, and waits until that takes clicks.
func (w *world) follow(to step) {
	w.Helper()
	w.load(to)
	w.await("document.getAnimations().length == 0")
}

// load waits for another document. chromedp.RunResponse would also return on
// late news of a jump within the old one, such as the skip link makes.
func (w *world) load(to step) {
	w.Helper()
	w.eval("window.leaving = true")
	w.do(to)
	w.await("!window.leaving && document.readyState == 'complete'")
}

func (w *world) await(condition string) {
	w.Helper()
	for {
		// It fails while the document is being replaced.
		if holds, err := chromedp.Run(w.browser, chromedp.Evaluate[bool](condition)); err == nil && holds {
			return
		}
		w.check(w.browser.Err())
		time.Sleep(10 * time.Millisecond)
	}
}

// tab opens a page in a second tab of the same browser.
func (w *world) tab(path string) *world {
	other := *w
	ctx, cancel := chromedp.NewContext(w.browser)
	w.Cleanup(cancel)
	other.browser = ctx
	other.open(path)
	return &other
}

func (w *world) open(path string) { w.do(chromedp.Navigate(w.origin + path)) }

func (w *world) click(selector string) {
	w.Helper()
	w.follow(chromedp.Click(chromedp.CSS(selector)))
}

// eval runs in the browser's tools, which the page's policy does not bind.
func (w *world) eval(expression string) string {
	w.Helper()
	value, err := chromedp.Run(w.browser, chromedp.Evaluate[string]("String("+expression+")"))
	w.check(err)
	return value
}

func (w *world) expect(expression, want string) {
	w.Helper()
	if got := w.eval(expression); got != want {
		w.Fatalf("%s is %q, want %q", expression, got, want)
	}
}

func (w *world) sees(texts ...string) {
	w.Helper()
	page := w.eval("document.body.innerText")
	for _, text := range texts {
		if !strings.Contains(page, text) {
			w.Fatalf("the page lacks %q:\n%s", text, page)
		}
	}
}
