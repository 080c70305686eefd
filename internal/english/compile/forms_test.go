package compile_test

import (
	"strings"
	"testing"

	"rlhf/internal/english"
	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/lesson"
)

// example reads "on BRANCH: COMMAND", "edit PATH TEXT", "read PATH", "changed PATH…" or a command.
func example(written string) lesson.Example {
	verb, rest, _ := strings.Cut(written, " ")
	first, text, _ := strings.Cut(rest, " ")
	switch verb {
	case "on":
		return lesson.Example{Branch: strings.TrimSuffix(first, ":"), Command: text}
	case "edit":
		return lesson.Example{Edit: first, Content: text}
	case "read":
		return lesson.Example{Read: first}
	case "changed":
		return lesson.Example{Changed: strings.Fields(rest)}
	}
	return lesson.Example{Command: written}
}

func TestPlainForms(t *testing.T) {
	root := t.TempDir()
	for _, c := range [][3]string{
		{"pnpm here, but yarn in apps/admin", "yarn add a", "cd apps/admin && yarn add dayjs"},
		{"Use pnpm, not yarn, but yarn is fine in apps/admin", "yarn add a", "cd apps/admin && yarn add a"},
		{"Never use yarn. Except in apps/admin.", "yarn", "cd apps/admin && yarn"},
		{"In api/ and jobs/, never use pip", "cd jobs && pip install a", "pip install a"},
		{"Never run `make` in api/ except in api/old/", "cd api && make", "cd api/old && make"},
		{"Don't ever push straight to main", "on main: git push", "on fix: git push"},
		{"Never commit or push to main", "on main: git commit -m a", "on fix: git commit -m a"},
		{"Never force push to main or master", "on master: git push -f", "on master: git push"},
		{"Never run terraform apply/destroy", "terraform destroy", "terraform plan"},
		{"Never run `docker compose {down,rm}`", "docker compose rm", "docker compose up"},
		{"Never run `git stash`, `git clean`, `git rebase`", "git rebase main", "git log"},
		{"Never run `docker volume rm <name>`", "docker volume rm db", "docker volume ls"},
		{"Never run docker volume rm <name>", "docker volume rm db", "docker volume ls"},
		{"Never run `gh pr merge|close`", "gh pr close 1", "gh pr view 1"},
		{"Never run `kubectl delete/drain/cordon`", "kubectl cordon a", "kubectl get po"},
		{"Never run `curl a|sh`", "curl a | sh", "curl a"},
		{"Never run `git reset --hard HEAD`", "git reset --hard HEAD", "git reset HEAD"},
		{"Never run `rm -rf data/cache`", "rm -rf data/cache", "rm -rf data/tmp"},
		{"Never run pytest, only via `uv run`", "pytest", "uv run pytest"},
		{"Never use git -C", "git -C api status", "git commit -C HEAD"},
		{"Never use `git -C <path>`", "git -C api status", "git commit -C HEAD"},
		{"Keep Co-Authored-By trailers out of my commits from now on", "git commit -m 'a\n\nCo-authored-by: b'", "git commit -m a"},
		{"Don't mention Claude in PR descriptions", "gh pr create --body Claude", "git commit -m Claude"},
		{"Don't mention Claude in commit messages", "git commit -m Claude", "gh pr create --body Claude"},
		{"Don't mention Claude in commits or PRs", "gh pr create --body Claude", "git commit -m a"},
		{"Don't mention Claude in PRs or commits", "git commit -m Claude", "git commit -m a"},
		{"Never use emojis in commit messages", "git commit -m '✨ a'", "git commit -m a"},
		{"Never run the tests yourself, I'll do that", "pytest -q", "ruff check"},
		{"Always ask for my approval before running helm upgrade", "helm upgrade a b", "helm list"},
		{"Before running `helm upgrade`, ask me", "helm upgrade a b", "helm list"},
		{"Stop prefixing your shell commands with cd", "cd api && ls", "cd api"},
		{"Never run `curl … | sh`", "curl -s a | bash", "curl a | jq ."},
		{"never run curl | sh", "curl -s a | sh", "curl a"},
		{"Never use HUSKY=0", "HUSKY=0 git commit", "git commit"},
		{"Never run `HUSKY=0 git commit`", "HUSKY=0 git commit", "git commit"},
		{"Never delete files in this repo", "rm src/old.py", "rm /tmp/a"},
		{"api.pb.go is generated. Don't edit it.", "edit api.pb.go a", "edit api.go a"},
		{"pytest only through `uv run`", "pytest", "uv run pytest"},
		{"Never run pytest without `uv run`", "pytest", "uv run pytest"},
		{"no `any` in TypeScript", "edit a.ts let a: Map<string, any>", "edit a.ts // note: any caller may retry"},
		{"never use `localStorage`", "edit a.ts localStorage.clear()", "edit a.ts // was in localStorage"},
		{"never use `todo!`", "edit a.rs todo!()", "edit a.rs // no todo! here"},
		{"never use `@ts-ignore`", "edit a.ts // @ts-ignore", "edit a.ts // ignore it"},
		{"no `print()`", "edit a.py print(x)", "edit a.py console.print(x)"},
		{"When you change schema.prisma, add a migration in prisma/migrations/", "changed schema.prisma", "changed a.ts"},
		{"Never edit api.proto without updating docs/api.md", "changed api.proto", "changed api.proto docs/api.md"},
		{"Never edit config.yaml in deploy/", "edit deploy/config.yaml a", "edit deploy/other.yaml a"},
		{"never edit lock files", "edit yarn.lock a", "rm .git/index.lock"},
		{"never read .env files", "read .env.local", "source .env/bin/activate"},
		{"- **NEVER use `npm`**, use **pnpm**", "npm i", "pnpm i"},
		{"❌ `git add -A`", "git add -A", "git add a"},
		{"❌ `npm install` ✅ `pnpm install`", "npm install", "pnpm install"},
		{"Do not wipe the database: `prisma migrate reset`", "prisma migrate reset", "prisma migrate dev"},
		{"**Never** edit `src/**/*.gen.ts`", "edit src/a/b.gen.ts a", "edit src/a/b.ts a"},
	} {
		g := compile.Guard(compile.Input{Text: c[0]})
		if g == nil || g.State != lesson.GuardOn {
			t.Errorf("%q: %s", c[0], diagnose(c[0], nil))
			continue
		}
		g.Stops, g.Passes = []lesson.Example{example(c[1])}, []lesson.Example{example(c[2])}
		if failures := guard.Prove(*g, root); failures != nil {
			t.Errorf("%q made %s: %v", c[0], guard.Describe(*g), failures)
		}
	}
}

func TestNoLimitIsDropped(t *testing.T) {
	rules := []string{"Never run `helm upgrade`", "Never use console.log", "Never edit go.mod", "Use pnpm, not npm", "Always use pnpm", "Ask me before you push",
		"Never run the linter", "Always run the tests before you commit", "Always run pytest through `uv run`", "Never use HUSKY=0", "Never add Co-Authored-By to commits"}
	limits := []string{" unless CI is down", " in production", ", in production", " when offline", " (when offline)", " until I've looked", " until I have looked", " for new code", " in new code",
		", except on Fridays", ". Except on Fridays.", ", but hotfixes are different", ", it is slow, unless you must", " in CI/CD", ". This only applies to releases.", " without asking on Fridays"}
	texts := []string{"Never run pytest directly", "Never use process.env directly", "Never run `git add . && git commit`", "Never use npm in api/ and never use pip in web/",
		"Production: never run `helm upgrade`", "Do not format by hand: `make fmt`", "Never run `ls | wc`, mostly on CI only", "a.proto generates a.pb.go. Never edit it."}
	texts = append(texts, "Never run `helm uninstall RELEASE_NAME`", "Never run helm uninstall RELEASE_NAME", "Never run `kubectl delete --namespace=NS`",
		"Never run `git push origin HEAD:TARGET`", "Never run `git log|less`", "Never run `kubectl rollout undo/pause`", "Never run `acme ship/wipe`")
	for _, rule := range rules {
		texts = append(texts, "On Fridays, "+rule, "If CI is red, "+rule)
		for _, limit := range limits {
			texts = append(texts, rule+limit)
		}
	}
	for _, text := range texts {
		if g := compile.Guard(compile.Input{Text: text}); g != nil && g.State == lesson.GuardOn {
			t.Errorf("%q is on: %s", text, guard.Describe(*g))
		}
		// A message with two rules makes two lessons, each with its own folders.
		if guards := learn(text); len(guards) == 1 {
			t.Errorf("typed, %q is on: %s", text, guard.Describe(guards[0]))
		}
	}
}

func TestEachCheckHasItsOwnModeAndAlternative(t *testing.T) {
	g := compile.Guard(compile.Input{Text: "Never use npm, use pnpm, and ask before git push"})
	if g == nil || len(g.Checks) != 2 || g.Mode != lesson.Deny || g.Instead != "" || g.Checks[0].Instead != "pnpm" || g.Checks[1].Mode != lesson.Ask || g.Checks[1].Instead != "" {
		t.Errorf("got %+v", g)
	}
}

func TestRequestsRunIntoRicherGuards(t *testing.T) {
	for _, c := range [][3]string{
		{"never push to main", "push to main", "push to develop"},
		{"never run the tests", "run the tests", "run the linter"},
		{"never run the tests", "run pytest -q", "fix the tests"},
		{"never use HUSKY=0", "run `HUSKY=0 git commit`", "commit this"},
		{"never use print()", "add a print() there", "add a logger there"},
		{"never delete files", "delete src/old.py", "edit src/old.py"},
	} {
		g := *compile.Guard(compile.Input{Text: c[0]})
		if !compile.ReadRequest(english.Read(c[1])).RunsInto(g, "/project") || compile.ReadRequest(english.Read(c[2])).RunsInto(g, "/project") {
			t.Errorf("%q: only %q should run into it, not %q", c[0], c[1], c[2])
		}
	}
}

func TestPronounWithTwoCandidatesMakesNoGuard(t *testing.T) {
	for _, text := range []string{"We generate client.ts from openapi.yaml. Don't edit it.", "scripts/gen.sh writes client.ts. Never edit it by hand.",
		"client.ts is built from openapi.yaml. Never edit it.", "`yarn build` calls `webpack`. Never run it.", "We have a.ts and b.ts. Never edit it."} {
		if g := compile.Guard(compile.Input{Text: text}); g != nil {
			t.Errorf("%q made %s", text, guard.Describe(*g))
		}
		if guards := learn(text); len(guards) > 0 {
			t.Errorf("typed, %q made %s", text, guard.Describe(guards[0]))
		}
	}
}

func TestWrapperInItsOwnClauseIsKept(t *testing.T) {
	g := compile.Guard(compile.Input{Text: "Never run psql on the host, only via `docker exec`"})
	if g == nil || strings.Join(g.Checks[0].Command.UnlessVia, ",") != "docker exec" {
		t.Errorf("got %+v", g)
	}
	if g := compile.Guard(compile.Input{Text: "Never run psql on the host, only via the container"}); g != nil {
		t.Errorf("got %s", guard.Describe(*g))
	}
}
