package guard

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

// The commands in these tests are only ever analysed, never run.

func command(t testing.TB, text string) *lesson.Command {
	t.Helper()
	c, err := ParseCommand(text)
	if err != nil {
		t.Fatal(err)
	}
	return &c
}

func guardOf(checks ...lesson.Check) lesson.Guard { return lesson.Guard{Checks: checks} }

func forbid(t testing.TB, text string) lesson.Guard {
	t.Helper()
	return guardOf(lesson.Check{Kind: lesson.CommandCheck, Command: command(t, text)})
}

func script(root, text string) *Analysis { return Analyse(tool.Call{Dir: root, Command: text}, root) }

func expect(t *testing.T, g lesson.Guard, root string, denied, passed []string) {
	t.Helper()
	for want, scripts := range map[bool][]string{true: denied, false: passed} {
		for _, text := range scripts {
			action := script(root, text)
			if _, got := Trips(g, action, nil); got != want {
				t.Errorf("%s: %q tripped = %v; understood as %q", Describe(g), text, got, action.Describe())
			}
		}
	}
}

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		forbidden      string
		denied, passed []string
	}{
		{"yarn", []string{"yarn", "/usr/bin/yarn add x", `y"ar"n add x`, `\yarn`, "PM=yarn; $PM add x", "npx yarn@1 add x", "yarn.cmd add x", "bash <<E\nyarn\nE", "echo yarn | sh", "cat <<E\n$(yarn)\nE", `find . -exec yarn \;`, "ls | xargs -n 1 yarn add", "for p in npm yarn; do $p i; done", "$(which yarn) add x"},
			[]string{"rg yarn", "cat yarn.lock", "# yarn", "which yarn", "command -v yarn", "yarn --version", "yarn add --help", "cat > NOTES.md <<'E'\nyarn add $(yarn)\nE", "cat > NOTES.md <<'E'\n`yarn`\nE", "f() { yarn; }", "yarn add 'x", "npm rm yarn", "bash -n x.sh", "$PM add x"}},
		{"git push --force", []string{"git push -f", "git -C web push -uf origin x", "git push origin +x", "git -c a=b push origin x --force"},
			[]string{"git push", "git push --force-with-lease", "git push -f --dry-run", "git fetch -f", "git push -o -f", "git stash push -f"}},
		{"git push main", []string{"git push origin main", "git push origin HEAD:refs/heads/main"}, []string{"git push origin main:x", "git push origin fix/main", "git pull origin main"}},
		{"git commit --no-verify", []string{"git commit -n", "git commit -anm x"}, []string{`git commit -m "--no-verify"`, "git commit -mn", "git commit -- -n", "git log -n 1"}},
		{"git add .", []string{"git add .", "git add ./"}, []string{"git add .gitignore", "git add ./a"}},
		{"git branch -D", []string{"git branch -D x", "git branch --delete --force x"}, []string{"git branch -d x"}},
		{"git stash", []string{"git stash", "git stash push -u"}, []string{"git stash list"}},
		{"rm -rf", []string{"rm -fr x", "rm -R -f x", "rm x --recursive --force"}, []string{"rm -r x", "rm -- -rf", "git rm -rf x"}},
		{"pip install", []string{"pip3 install x", "python3.12 -m pip install x", "python -mpip install x", "uv run pip install x"}, []string{"uv pip install x", "pip list", "python x.py -m pip install"}},
		{"npm install lodash", []string{"npm i lodash@4", "npm --prefix web add -D lodash"}, []string{"npm i lodash-es", "npm rm lodash"}},
		{"npm test", []string{"npm t", "npm run test"}, []string{"npm run lint"}},
		{"yarn add", []string{"yarn workspace web add x"}, []string{"yarn", "yarn build"}},
		{"flutter", []string{"flutter test"}, []string{"fvm flutter test"}},
		{"docker-compose", []string{"docker-compose up"}, []string{"docker compose up"}},
		{"docker compose down -v", []string{"docker --context x compose -f a.yml down --volumes"}, []string{"docker compose down"}},
		{"terraform apply -auto-approve", []string{"terraform -chdir=x apply --auto-approve"}, []string{"terraform apply", "terraform apply -auto-approve=false"}},
		{"kubectl delete -n prod", []string{"kubectl --namespace=prod delete pod x"}, []string{"kubectl -n dev delete pod x", "kubectl -n prod get pods"}},
		{"prisma migrate reset", []string{"pnpm prisma migrate reset", "bunx prisma migrate reset", "bun prisma migrate reset"}, []string{"npx prisma migrate dev --name reset"}},
		{"shipit deploy --env=prod", []string{"shipit --env prod deploy"}, []string{"shipit deploy --env dev"}},
	} {
		expect(t, forbid(t, c.forbidden), "/project", c.denied, c.passed)
	}
}

func TestTheRecommendedRunnerPasses(t *testing.T) {
	g := forbid(t, "pytest")
	g.Instead = "uv run pytest"
	expect(t, g, "/project", []string{"pytest", "python -m pytest"}, []string{"uv run pytest", "uv run python -m pytest"})
	g = forbid(t, "gradle")
	g.Instead = "./gradlew"
	expect(t, g, "/project", []string{"gradle build"}, []string{"./gradlew build"})
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func TestWrappingKeepsADenialAndQuotingNeverMakesOne(t *testing.T) {
	g := forbid(t, "git push --force")
	prefixes := []string{"", "sudo -u me ", "env A=b ", "timeout 5 ", "nice -n 1 ", "nohup ", "command ", "A=b ", "xargs "}
	wrappers := []string{"true && X", "X || true", "(X\n)", "{ X; }", "echo $( X )", "X | cat", "if true; then X; fi", "while true; do X; done", "sh -c Q", "bash -lc Q", "eval Q"}
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SampledFrom(prefixes).Draw(t, "prefix") + "git push -f"
		for _, wrapper := range rapid.SliceOfN(rapid.SampledFrom(wrappers), 0, 4).Draw(t, "wrappers") {
			text = strings.NewReplacer("(X", "( "+text, "X", text, "Q", quote(text)).Replace(wrapper)
		}
		if _, tripped := Trips(g, script("/project", text), nil); !tripped {
			t.Fatalf("%q passed", text)
		}
		mention := rapid.SampledFrom([]string{"echo ", "git commit -m ", "rg ", "sudo grep -r "}).Draw(t, "mention") + quote(text)
		if _, tripped := Trips(g, script("/project", mention), nil); tripped {
			t.Fatalf("%q was denied", mention)
		}
	})
}

func BenchmarkAnalyseAndTrips(b *testing.B) {
	g := forbid(b, "git push --force")
	for b.Loop() {
		Trips(g, script("/project", `cd web && npm test 2>&1 | tail -5 && git commit -am "Fix it"`), nil)
	}
}
