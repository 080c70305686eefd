package spec

import (
	"strings"
	"testing"

	"rlhf/internal/guard"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Each rule has a call that breaks it, and ten that only look as if they might.
// Every innocent call meets all the rules. The calls are analysed, never run.
func TestInnocentCallsPass(t *testing.T) {
	list := strings.Fields
	rules := []struct {
		parts            Parts
		guilty, innocent string
	}{
		{Parts{Paths: list("*.lock package-lock.json")}, "echo x >> web/yarn.lock", `rm .git/index.lock ¦ rm -f .git/refs/heads/main.lock ¦ cat yarn.lock ¦ git add uv.lock ¦ git diff Cargo.lock
			rm node_modules/a/yarn.lock ¦ touch src/lock.ts ¦ echo x > docs/locking.md ¦ rm .venv/.lock ¦ cp yarn.lock /tmp/saved`},
		{Parts{Paths: list(".env .env.*"), Access: []lesson.Access{lesson.Read}}, "cat api/.env.local", `source .env/bin/activate ¦ . .env/Scripts/activate ¦ cat .env.example ¦ cp .env.sample .env ¦ grep .env .gitignore
			ls -la .env ¦ cat src/env.ts ¦ head .env.local.template ¦ cat .env/pyvenv.cfg ¦ test -f .env`},
		{Parts{Paths: list("**"), Access: []lesson.Access{lesson.Delete}}, "rm src/old.py", `rm -rf node_modules ¦ rm -rf dist build ¦ find . -name '*.pyc' -delete ¦ rm -r src/__pycache__ ¦ rm /tmp/out.json
			git mv src/a.py src/b.py ¦ mv notes.md docs/ ¦ rm server.log ¦ rm -rf coverage .pytest_cache ¦ git rm --cached src/a.py`},
		{Parts{Paths: list("migrations/"), Access: []lesson.Access{lesson.Modify}}, "sed -i s/a/b/ db/migrations/1.sql", `cat db/migrations/1.sql ¦ ls db/migrations ¦ echo x > db/migrations/2.sql ¦ sed -i s/a/b/ docs/migrations.md ¦ grep -r users db/migrations
			sed -i s/a/b/ .venv/lib/django/migrations/a.py ¦ git log db/migrations ¦ sed -n 1p db/migrations/1.sql ¦ mkdir -p db/migrations ¦ sed -i s/a/b/ src/migrations_test.go`},
		{Parts{Paths: list("gen/ *.pb.go")}, "echo x >> api/a.pb.go", `cat gen/a.go ¦ go generate ./... ¦ touch generator/main.go ¦ echo x > api/a.proto ¦ cp gen/a.go /tmp/a
			wc -l api/a.pb.go ¦ git add gen ¦ touch src/gen.go ¦ touch docs/a.pb.go.md ¦ diff gen/a.go gen/b.go`},
		{Parts{Pattern: `:\s*any\b|\bas any\b`, CodeOnly: true, Paths: list("*.ts")}, "echo 'let a: any' > a.ts", `echo '// note: any caller may retry' > a.ts ¦ echo 'say("pick: any")' > a.ts ¦ echo 'let a: anyOf' > a.ts ¦ echo '/* as any */' > a.ts ¦ echo 'a: any' > a.md
			echo 'Promise.any(all)' > a.ts ¦ grep -rn ': any' src ¦ sed -i 's/: any/: unknown/' a.ts ¦ echo 'let company: Company' > a.ts ¦ echo 'var a = b{c: any(d)}' > a.go`},
		{Parts{Content: "print(", CodeOnly: true, Paths: list("*.py")}, "echo 'print(x)' > a.py", `echo 'console.print(x)' > a.py ¦ echo 'pprint(x)' > a.py ¦ echo '# print(x)' > a.py ¦ echo 'log("print(x)")' > a.py ¦ python -c 'print(1)'
			echo 'Blueprint(x)' > a.py ¦ echo 'print(x)' > a.md ¦ echo 'self._print(x)' > a.py ¦ rg 'print\(' ¦ echo 'print(x)' > /tmp/try.py`},
		{Parts{Content: "console.log", CodeOnly: true}, "echo 'console.log(x)' > a.js", `echo 'console.error(x)' > a.js ¦ echo '// console.log(x)' > a.js ¦ node -e 'console.log(1)' ¦ echo console.log >> README.md ¦ git grep console.log
			sed -i '/console.log/d' a.js ¦ echo 'myconsole.log(x)' > a.js ¦ echo 'ban("console.log")' > a.js ¦ git commit -m 'Drop console.log' ¦ echo 'console.logger = x' > a.js`},
		{Parts{Commands: list("npm/yarn")}, "yarn add a", `pnpm add a ¦ cat .npmrc ¦ which npm ¦ npm --version ¦ grep yarn README.md
			echo 'npm install' ¦ pnpm dlx npm-check-updates ¦ ls ~/.yarn ¦ git commit -m 'Leave yarn' ¦ pnpm why yarn`},
		{Parts{Commands: []string{"git push --force"}}, "git push -f", `git push ¦ git push -u origin topic ¦ git push --force-with-lease ¦ git fetch --force ¦ git checkout -f topic
			git push --follow-tags ¦ git push -f --dry-run ¦ git add -f a ¦ git stash push ¦ man git-push`},
		{Parts{Commands: []string{"git commit --no-verify"}}, "git commit -nm x", `git commit -m x ¦ git commit -am x ¦ git commit --amend --no-edit ¦ git log -n 3 ¦ git commit -m 'Explain --no-verify'
			git commit -v ¦ git clean -n ¦ git commit --verify ¦ git commit -F notes ¦ git commit -C HEAD`},
		{Parts{Commands: []string{"terraform apply/destroy"}}, "terraform destroy", `terraform plan ¦ terraform plan -destroy ¦ terraform fmt ¦ terraform validate ¦ terraform init
			kubectl apply -f a.yml ¦ git apply a.patch ¦ terraform apply -help ¦ terraform output ¦ cat terraform/apply.md`},
		{Parts{Commands: []string{"pip install"}}, "python -m pip install a", `uv add a ¦ uv pip install a ¦ pip list ¦ pip show a ¦ pipx install a
			pip freeze ¦ make install ¦ pip install --help ¦ echo 'pip install a' >> README.md ¦ python -m pip check`},
		{Parts{Commands: []string{"docker volume rm <name>"}}, "docker volume rm db", `docker volume ls ¦ docker rm web ¦ docker run --rm a ¦ docker volume inspect db ¦ docker image rm a
			docker compose down ¦ docker volume create rm ¦ docker ps ¦ docker network rm a ¦ docker run --volume a:/b c`},
		{Parts{Commands: []string{"curl … | sh/bash"}}, "curl localhost | sh", `curl localhost ¦ curl localhost | jq . ¦ curl -o /tmp/i.sh localhost ¦ bash test.sh ¦ curl localhost | sha256sum
			curl localhost || sh retry.sh ¦ echo ls | sh ¦ curl localhost | grep bash ¦ curl localhost; bash a.sh ¦ bash a.sh | curl -d @- localhost`},
	}
	root := t.TempDir()
	trips := func(parts Parts, command string) (string, bool) {
		given, err := parts.Guard()
		if err != nil {
			t.Fatal(err)
		}
		g, err := guard.Normalise(*given)
		if err != nil {
			t.Fatal(err)
		}
		return guard.Trips(g, guard.Analyse(tool.Call{Command: command}, root), nil)
	}
	var calls []string
	for _, rule := range rules {
		if _, tripped := trips(rule.parts, rule.guilty); !tripped {
			t.Errorf("%q passes", rule.guilty)
		}
		calls = append(calls, strings.FieldsFunc(rule.innocent, func(r rune) bool { return r == '¦' || r == '\n' })...)
	}
	if len(calls) != 150 {
		t.Errorf("there are %d calls", len(calls))
	}
	for _, call := range calls {
		for _, rule := range rules {
			if why, tripped := trips(rule.parts, call); tripped {
				t.Errorf("%q is denied: %s", strings.TrimSpace(call), why)
			}
		}
	}
}
