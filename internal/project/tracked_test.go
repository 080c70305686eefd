package project

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func commitFiles(t *testing.T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(path), 0o600))
	}
	git(t, "add", "-A")
	git(t, "commit", "-m", "Add")
}

func TestEveryFormOfIndexIsReadWithoutGit(t *testing.T) {
	for _, form := range []string{"sha1 --index-version=2", "sha1 --index-version=4", "sha256 --index-version=2", "sha1 --split-index", "sha256 --split-index --index-version=4"} {
		t.Run(form, func(t *testing.T) {
			t.Setenv("RLHF_HOME", scratchHome(t)+"/.git/user")
			options := strings.Fields(form)
			git(t, "init", "--object-format="+options[0])
			git(t, "config", "splitIndex.maxPercentChange", "100")
			want := []string{".RLHF/订单", ".claude/settings.json"}
			others := []string{".claude/memory/gone", "docs/.claude/memory/x", ".claudes/" + strings.Repeat("x", 200)}
			for i := range 150 {
				others = append(others, fmt.Sprint(".a/", i))
			}
			commitFiles(t, append(others, want...)...)
			git(t, append([]string{"update-index"}, options[1:]...)...)
			git(t, "rm", ".claude/memory/gone")
			commitFiles(t, ".claude/new")
			git(t, "update-index", "--skip-worktree", ".claude/settings.json")
			want = slices.Sorted(slices.Values(append(want, ".claude/new")))
			t.Setenv("PATH", "")
			got, err := find(t, ".").Tracked()
			if slices.Sort(got); err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v", got, err)
			}
			content, err := os.ReadFile(".git/index")
			must(t, err)
			for i := 0; i < len(content); i += 7 {
				content[i] ^= 0xff
				parseIndex(content, 20, nil) // damage must not panic
				content[i] ^= 0xff
			}
		})
	}
}

func TestADamagedIndexLeavesTheLastAnswer(t *testing.T) {
	t.Setenv("RLHF_HOME", scratchHome(t)+"/.git/user")
	newRepo(t, ".")
	commitFiles(t, ".claude/rlhf.toml")
	p := find(t, ".")
	_, err := p.Tracked()
	must(t, err)
	must(t, os.Truncate(".git/index", 30))
	if got, err := p.Tracked(); err != nil || !slices.Equal(got, Tracked{".claude/rlhf.toml"}) {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv("RLHF_HOME", t.TempDir())
	if _, err := p.Tracked(); err == nil || !strings.Contains(err.Error(), "index") {
		t.Errorf("with no last answer: %v", err)
	}
}

func TestSparseIndex(t *testing.T) {
	t.Setenv("RLHF_HOME", scratchHome(t)+"/.git/user")
	newRepo(t, ".")
	commitFiles(t, ".claude/settings.json", "src/a")
	git(t, "sparse-checkout", "set", "--cone", "--sparse-index", "src")
	for _, path := range []string{"", os.Getenv("PATH")} {
		t.Setenv("PATH", path)
		if got, err := find(t, ".").Tracked(); err != nil || got.Has(".claude/memory") {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestSeparateGitDir(t *testing.T) {
	home := scratchHome(t)
	t.Setenv("RLHF_HOME", filepath.Join(home, "user"))
	git(t, "init", "--separate-git-dir", "shop.git", "shop")
	newRepo(t, "shop")
	git(t, "-C", "shop", "worktree", "add", "../fix")
	checkRoots(t, home, map[string]string{"shop": "shop"})
	checkRoots(t, home, map[string]string{"fix": "shop"})
	must(t, os.MkdirAll(storeIn("shop.git"), 0o700))
	checkRoots(t, home, map[string]string{"shop": "shop.git", "fix": "shop.git"})
	must(t, os.MkdirAll(storeIn("shop"), 0o700))
	if got := find(t, "shop").SecondStore(); got != storeIn(filepath.Join(home, "shop.git")) {
		t.Errorf("the second store is %q", got)
	}
}
