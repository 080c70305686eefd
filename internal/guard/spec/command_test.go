package spec

import (
	"strings"
	"testing"

	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

func TestListsAndPathsFire(t *testing.T) {
	for written, call := range map[string]string{
		"kubectl delete/drain/cordon": "kubectl cordon a", "pulumi up/destroy/refresh": "pulumi refresh", "gh pr merge|close": "gh pr close 1",
		"acme {ship,wipe}": "acme wipe", "acme ./ship/wipe": "acme ship/wipe", `kubectl delete "pod/web"`: "kubectl delete pod/web",
		"rm -rf data/cache": "rm -rf data/cache", "git add src/gen": "git add src/gen", "git reset origin/main": "git reset origin/main", "curl a|sh": "curl a | sh",
	} {
		commands, err := commandsIn(written)
		var g lesson.Guard
		for _, c := range commands {
			g.Checks = append(g.Checks, lesson.Check{Kind: lesson.CommandCheck, Command: &c})
		}
		if err == nil {
			g, err = guard.Normalise(g)
		}
		if _, stopped := guard.Try(g, lesson.Example{Command: call}, t.TempDir()); err != nil || !stopped {
			t.Errorf("%q does not stop %q: %v", written, call, err)
		}
	}
}

func TestDoubtfulListsAreRefused(t *testing.T) {
	for _, written := range []string{"acme ship/wipe", "kubectl cordon/taint", "kubectl rollout undo/pause", "make clean/deploy", "npm run seed/wipe", "acme ship|wipe"} {
		if _, err := commandsIn(written); err == nil || !strings.Contains(err.Error(), "write {") {
			t.Errorf("%q: %v", written, err)
		}
	}
}
