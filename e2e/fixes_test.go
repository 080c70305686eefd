package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

// This pytest needs both the variable and the folder.
const fussyPytest = `#!/bin/sh
[ "$PYTHONPATH" = . ] && [ -f app.py ] && exit 0
echo "E   ModuleNotFoundError: No module named 'app'"
exit 2
`

func TestAFixThatTwoSessionsNeededReachesTheThird(t *testing.T) {
	onEveryAgent(t, func(t *testing.T, w *world, a agent) {
		w.setUp(a)
		w.write(filepath.Join(w.project, "api", "app.py"), "")
		w.must(os.MkdirAll(w.standIns(), 0o700))
		w.must(os.WriteFile(filepath.Join(w.standIns(), "pytest"), []byte(fussyPytest), 0o700))
		for _, file := range []string{"a.py", "b.py"} {
			a.start(w, "Check the totals", a.shell("pytest "+file), a.shell("cd api && PYTHONPATH=. pytest "+file))
		}
		const learned = "PYTHONPATH=. pytest b.py` worked in the folder api after `pytest b.py` failed in the project"
		wantText(t, "the lessons", w.rlhf("list", "--json"), learned)
		wantText(t, "the next session", last(a.start(w, "Check the totals", a.shell("pytest c.py"))).Text(a.conversation), learned)
	})
}
