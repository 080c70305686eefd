package reponame

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/project"
)

func scratchGit(t *testing.T) func(args ...string) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Chdir(home)
	return func(args ...string) {
		t.Helper()
		if _, err := project.Git(t.Context(), home, append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...); err != nil {
			t.Fatal(err)
		}
	}
}

func TestClonesAgreeOnTheirName(t *testing.T) {
	git := scratchGit(t)
	git("init", ".ssh")
	for name, text := range map[string]string{
		"config": "Include more\nHost example.com\n HostName 10.0.0.1\n",
		"more":   "Host other\n HostName example.org\nHost work *-work\n\tHostName = example.com\n",
	} {
		if err := os.WriteFile(filepath.Join(".ssh", name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git("init")
	git("config", "url.git@work:.insteadOf", "ex:")
	git("config", "url.https://mirror.example.org/.insteadOf", "https://example.com/")
	for want, origins := range map[string]string{
		"example.com/acme/api": `https://example.com/acme/api https://me:t0k/en@Example.com/Acme/api.git/ https://example.com/acme/api.git?token=x
			git@example.com:acme/api.git ssh://git@example.com:7999/acme/api.git https://example.com/scm/acme/api.git
			https://example.com/bitbucket/scm/acme/api.git work:acme/api git@example.com-work:acme/api ex:acme/api`,
		"github.com/acme/api":     "ssh://git@ssh.github.com:443/acme/api.git",
		"gitlab.com/scm/acme/api": "ssh://git@altssh.gitlab.com:443/scm/acme/api.git https://gitlab.com/scm/acme/api",
		"dev.azure.com/acme/web/_git/api": `https://acme@dev.azure.com/acme/web/_git/api git@ssh.dev.azure.com:v3/acme/web/api
			https://acme.visualstudio.com/DefaultCollection/web/_git/api acme@vs-ssh.visualstudio.com:v3/acme/web/api`,
		"dev.azure.com/acme/api/_git/api": "https://dev.azure.com/acme/_git/api",
		"":                                `/srv/git/api.git file:///srv/git/api.git C:\git\api`,
	} {
		for origin := range strings.FieldsSeq(origins) {
			git("config", "remote.origin.url", origin)
			if got, err := Of(t.Context(), "."); err != nil || got.Common != want || canonical(want) != want {
				t.Errorf("%q is named %q, %v; want %q", origin, got.Common, err, want)
			}
		}
	}
}

func TestAShallowCloneIsNotNamedByItsCut(t *testing.T) {
	git := scratchGit(t)
	git("init", "whole")
	git("-C", "whole", "commit", "--allow-empty", "-m", "One")
	git("-C", "whole", "commit", "--allow-empty", "-m", "Two")
	source, _ := filepath.Abs("whole")
	git("clone", "--depth=1", "file://"+source, "cut")
	whole, _ := Of(t.Context(), "whole")
	if cut, err := Of(t.Context(), "cut"); err != nil || cut.Common != whole.Common || cut.Common == "" {
		t.Errorf("got %v, %v; want %v", cut, err, whole)
	}
	git("-C", "cut", "remote", "remove", "origin")
	if cut, err := Of(t.Context(), "cut"); err != nil || cut.Common != "" {
		t.Errorf("with no source: %v, %v", cut, err)
	}
}
