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

func TestDoubtfulListsAreNamed(t *testing.T) {
	for _, text := range []string{"acme ship/wipe", "kubectl rollout undo/pause", "make clean/deploy", "docker pull library/nginx"} {
		parts := Parts{Commands: []string{text}}
		if g, err := parts.Guard(); err != nil || len(g.Checks) != 1 || len(parts.Doubts()) != 1 {
			t.Errorf("%q: %v, doubts %v", text, err, parts.Doubts())
		}
	}
	if doubts := (Parts{Commands: []string{"terraform apply/destroy", "git push origin main/master"}}).Doubts(); doubts != nil {
		t.Errorf("clear lists raise %v", doubts)
	}
	if _, err := (Parts{Commands: []string{"acme ship|wipe"}}).Guard(); err == nil || !strings.Contains(err.Error(), "{ship,wipe}") {
		t.Errorf("a doubtful pipe gives %v", err)
	}
}
