package guard

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/lesson"
)

func banning(c lesson.Command) lesson.Guard {
	return guardOf(lesson.Check{Kind: lesson.CommandCheck, Command: &c})
}

func TestWrappersAndValues(t *testing.T) {
	for _, c := range []struct {
		forbidden      string
		denied, passed []string
	}{
		{"rails db:drop", []string{"docker exec -it -u app web rails db:drop", "docker-compose run --rm -e A=b web bundle exec rails db:drop", "docker run --entrypoint rails app db:drop", "kubectl exec web -c app -- sh -c 'rails db:drop'", "ssh -J hop box -t rails db:drop", "ssh box <<E\nrails db:drop\nE", "ssh box bash -s <<E\nrails db:drop\nE"},
			[]string{"docker compose exec rails ls", "docker run rails db:drop", "ssh rails", "ssh box 'echo rails db:drop'"}},
		{"docker compose down -v", []string{"docker-compose -f a.yml down --volumes"}, []string{"docker-compose down"}},
		{"docker-compose down -v", []string{"docker compose down -v", "docker-compose down -v"}, []string{"docker compose down"}},
		{"npm test -- -u", []string{"npm run test -- -u", "npm t -- a.js -u"}, []string{"npm test -- a.js"}},
		{"psql prod-*", []string{"psql -h prod-db", "psql --host=prod-db"}, []string{"psql -h dev-db"}},
		{"npm install <package>", []string{"npm i zod"}, []string{"npm install --prefix web"}},
		{"git commit *secret*", []string{"git commit secret.txt"}, []string{"git commit -m 'Drop a secret'"}},
		{"git -C", []string{"git -C web log"}, []string{"git commit -C HEAD"}},
		{"HUSKY=0 git commit", []string{"env HUSKY=0 git commit", "export HUSKY=0; git commit"}, []string{"git commit", "HUSKY=0 ls; git commit"}},
		{"curl | sh", []string{"curl x | tee log | bash", "bash <(curl x)"}, []string{"curl x > i.sh", "curl x; ls | sh"}},
	} {
		expect(t, forbid(t, c.forbidden), "/project", c.denied, c.passed)
	}
}

func TestTheRecommendedContainerOrSpellingPasses(t *testing.T) {
	for _, c := range [][4]string{
		{"pytest", "docker compose exec web pytest", "pytest", "docker-compose exec web pytest"},
		{"docker-compose up", "docker compose up", "docker-compose up", "docker compose up"},
		{"docker compose", "docker-compose", "docker compose up", "docker-compose up"},
	} {
		g := forbid(t, c[0])
		g.Instead = c[1]
		expect(t, g, "/project", c[2:3], c[3:])
	}
}

func TestFilesElsewhereAreNotTheProjects(t *testing.T) {
	g := guardOf(lesson.Check{Kind: lesson.PathCheck, Paths: []string{"gen/"}, Access: lesson.Writes})
	expect(t, g, t.TempDir(), []string{"ssh box cat a > gen/a"}, []string{"ssh box 'echo > gen/a'", "docker exec web rm gen/a"})
}

func TestMessages(t *testing.T) {
	g := guardOf(lesson.Check{Kind: lesson.MessageCheck, Text: "Refs: 1"})
	expect(t, g, t.TempDir(),
		[]string{"git commit --trailer Refs=1", "git commit -F - <<E\nRefs: 1\nE", "echo 'Refs: 1' > m && git commit -F m", "gh pr edit 2 --body-file - <<< 'Refs: 1'", "glab mr create -d 'Refs: 1'"},
		[]string{"git commit -m 'Refs: 12'", "git commit -F m; echo 'Refs: 1' > m", "git commit -F /dev/zero", "gh issue create -b 'Refs: 1'"})
}

func TestCommandsThatCannotFireAreSpelledOutOrRefused(t *testing.T) {
	type words = []string
	for want, c := range map[string]lesson.Command{
		"no `terraform apply`; no `terraform destroy`": {Program: "terraform", Args: words{"apply/destroy"}},
		"no `npm install`; no `yarn install`":          {Program: "npm/yarn", Sub: words{"install"}},
		"no `git push --force`; no `git push -d`":      {Program: "git", Sub: words{"push --force|-d"}},
		"no `kubectl --context=* a/*`":                 {Program: "kubectl", Flags: words{"--context <name>"}, Args: words{"a/<id>", "..."}},
		"no `go test ./...`":                           {Program: "/usr/bin/go", Sub: words{"test"}, Args: words{"./..."}},
	} {
		if g, err := Normalise(banning(c)); err != nil || Describe(g) != want {
			t.Errorf("got %s (%v), want %s", Describe(g), err, want)
		}
	}
	for _, c := range []lesson.Command{
		{}, {Chained: true}, {Task: "deploy"}, {Program: "$PM"}, {Program: "shipit", Sub: words{"deploy/rollback"}}, {Program: "rm", Args: words{"$DIR"}},
		{Program: "rm", Flags: words{"-f"}, Unless: words{"-f"}}, {Program: "git", Branches: words{"main, dev"}}, {Sets: words{"=0"}}, {Program: "uv", UnlessVia: words{"uv"}},
	} {
		if g, err := Normalise(banning(c)); err == nil {
			t.Errorf("accepted %s", Describe(g))
		}
	}
}

func TestNormalisingTwiceChangesNothing(t *testing.T) {
	word := rapid.SampledFrom([]string{"push", "pull/push", "a|b", "a|<b>", "<x>", "{x}", "-f", "-f|-d", "-o <x>", "--", "...", "a b", "./x", "", "*", "|"})
	rapid.Check(t, func(t *rapid.T) {
		some := rapid.SliceOfN(word, 0, 2)
		once, err := Normalise(banning(lesson.Command{Program: "git", Sub: some.Draw(t, "sub"), Args: some.Draw(t, "args")}))
		if twice, again := Normalise(once); err == nil && (again != nil || !reflect.DeepEqual(once, twice)) {
			t.Fatalf("%s became %s (%v)", Describe(once), Describe(twice), again)
		}
	})
}

func TestAnAlternativeMayNeedApprovalButNotBeDenied(t *testing.T) {
	for mode, failures := range map[lesson.GuardMode]int{lesson.Ask: 0, lesson.Deny: 1} {
		g := guardOf(
			lesson.Check{Kind: lesson.CommandCheck, Command: command(t, "git push --force"), Instead: "git push --force-with-lease"},
			lesson.Check{Kind: lesson.CommandCheck, Command: command(t, "git push"), Mode: mode})
		g.Mode = lesson.Deny
		if got := Prove(g, "/project"); len(got) != failures {
			t.Errorf("%s: %q", mode, got)
		}
	}
}
