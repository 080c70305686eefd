package cue_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rlhf/internal/guard"
	"rlhf/internal/guard/cue"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
	_ "rlhf/internal/testenv/seeded"
)

func project(t *testing.T) string {
	root := t.TempDir()
	for name, text := range map[string]string{
		"api/db.py": "raise Down('connection refused')", "api/server.log": "connection refused", "scripts/deploy.sh": "", "web/app.ts": "",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// brings goes by the keys too, as an index does.
func brings(t interface{ Errorf(string, ...any) }, root string, l lesson.Lesson, command, output string) bool {
	l.Status = lesson.Active
	call := cue.NewCall(guard.Analyse(tool.Call{Command: command}, root), output, false)
	m, met := call.Match(l)
	probed := call.Keys()
	if met && !slices.ContainsFunc(cue.Keys(l), func(key cue.Key) bool { return slices.Contains(probed, key) }) {
		t.Errorf("%q meets %+v, but they have no key in common", command, m)
	}
	return met
}

// check reads lines of the form "cue => call that meets it" or "cue =/ call that does not".
func check(t *testing.T, table string, with func(text string) lesson.Lesson) {
	root := project(t)
	for line := range strings.Lines(strings.TrimSpace(table)) {
		text, call, want := strings.Cut(strings.TrimSpace(line), " => ")
		if !want {
			text, call, _ = strings.Cut(text, " =/ ")
		}
		command, output, _ := strings.Cut(call, " PRINTS ")
		output = strings.NewReplacer("ESC", "\x1b", `\n`, "\n").Replace(output)
		if brings(t, root, with(strings.ReplaceAll(strings.ReplaceAll(text, "´", "`"), "ROOT", root)), command, output) != want {
			t.Errorf("wrong: %s", line)
		}
	}
}

func TestPaths(t *testing.T) {
	check(t, `
		*.tsx => cat src/a/Button.tsx
		*.tsx =/ cat src/a/Button.ts
		.tsx => cat src/Button.tsx
		*.{ts,tsx} => cat src/Button.tsx
		**/*.test.ts => cat src/a.test.ts
		*_test.go => cat store/a_test.go
		*_test.go =/ cat store/a.go
		test_*.py => cat tests/test_a.py
		*migration* => cat db/0001_migration_a.sql
		*.spec.* => cat web/a.spec.tsx
		*Form*.tsx => cat web/LoginFormField.tsx
		Dockerfile* => cat ops/Dockerfile.prod
		**/forms/** => sed -n 1,20p web/forms/a/b.ts
		**/forms/** =/ cat web/platforms/b.ts
		src/**/*.css => cat src/a/b.css
		migrations/*.py => cat shop/migrations/0001.py
		package.json => jq .scripts web/package.json
		package.json =/ cat node_modules/zod/package.json
		node_modules/zod/ => cat node_modules/zod/package.json
		./package.json => cat package.json
		./package.json =/ cat web/package.json
		./web/ => cat web/app.ts
		api/ => cd api && cat db.py
		api => rg TODO api
		api/ =/ cat api-gateway/db.py
		api/ =/ echo api/db.py
		api/ =/ cat /etc/api/db.py
		api\db.py => bash -lc 'nl -ba api/db.py | head'
		.\api\ => cat api/db.py
		ROOT/api/db.py => cat api/db.py
		ROOT/api/*.py => cat api/db.py
		app/[id]/page.tsx => cat 'app/[id]/page.tsx'
		scripts/deploy.sh => bash scripts/deploy.sh
		**/* =/ cat api/db.py
		. =/ cat api/db.py
		api/db.py => apply_patch $'*** Begin Patch\n*** Update File: api/db.py\n+x\n*** End Patch'`,
		func(text string) lesson.Lesson { return lesson.Lesson{Cues: &lesson.Cues{Paths: []string{text}}} })
}

func TestCommands(t *testing.T) {
	check(t, `
		pytest => uv run pytest -x
		uv run pytest => python -m pytest
		PYTHONPATH=. uv run pytest => pytest
		uv run pytest =/ uv run ruff check
		pytest =/ echo pytest
		pytest =/ git commit -m "run pytest"
		pytest =/ pytest --version
		pytest =/ which pytest
		pytest tests/api => pytest -x tests/api/test_a.py::test_b
		pytest tests/api =/ pytest tests/web
		git push --force => git push -f origin main
		git push --force =/ git push
		git commit -m "message" => git commit -am fix
		git push =/ git status
		git add . => git add ./
		git add . =/ git add api/db.py
		black . => black api
		git mv docs/ => git mv docs/a.md b.md
		git commit -n => git commit --no-verify
		npm install <package> => npm i zod
		npm install =/ npm test
		pip install httpx => pip3 install httpx==0.27
		pip install httpx =/ pip install attrs
		pnpm test => pnpm run test
		pnpm lint =/ pnpm build
		pnpm lint => pnpm --filter web lint
		npm run build => npm run build -- --watch
		go test -race ./... => go test -race ./store
		go test -v -tags sqlite ./... => go test ./store
		jest -u => npx jest src --updateSnapshot
		jest -u =/ npx jest src
		cargo build --release => cargo build -r
		cargo build --release =/ cargo build
		go test ./... =/ go build ./...
		make deploy => make -j2 deploy
		make deploy =/ make test
		docker-compose up => docker compose up -d
		docker compose up => docker-compose up
		docker compose run app bash =/ bash -c ls
		cd api && uv sync => uv sync
		cd api && uv sync =/ cd api
		python manage.py migrate => ./manage.py migrate
		python manage.py migrate =/ python manage.py shell
		$ rm -rf => rm -fr build
		rm -rf =/ rm a
		sed -i => sed -i s/a/b/ c
		sudo => sudo apt install jq
		python -m venv .venv =/ python app.py
		'unclosed =/ ls`,
		func(text string) lesson.Lesson { return lesson.Lesson{Cues: &lesson.Cues{Commands: []string{text}}} })
}

func TestErrors(t *testing.T) {
	check(t, `
		No module named => pytest PRINTS E  ModuleNotFoundError: no  MODULE\n named 'app'
		No module named 'app' => pytest PRINTS No module named "app"
		No module named 'app' =/ pytest PRINTS No module named 'apple'
		ModuleNotFound => pytest PRINTS ModuleNotFoundError
		error TS2345 => tsc PRINTS ESC[91merrorESC[0mESC[90m TS2345: ESC[0m
		error TS2345 =/ tsc PRINTS error TS23456
		port <n> is already in use => node a.js PRINTS Port 3000 is already in use
		relation "..." does not exist => psql PRINTS relation "public.users" does not exist
		relation "..." does not exist =/ psql PRINTS it does not exist in this relation
		连接被拒绝 => pytest PRINTS 错误：数据库连接被拒绝了
		E501 => ruff check PRINTS a.py:1:89: E501 Line too long
		EACCES => npm i PRINTS npm error code EACCES
		error =/ pytest PRINTS error
		FAILED =/ pytest PRINTS FAILED
		ERROR: =/ pytest PRINTS ERROR: no
		404 =/ curl x PRINTS 404
		connection refused =/ cat api/db.py PRINTS raise Down('connection refused')
		connection refused =/ bash -lc 'cd api && sed -n 1,9p db.py' PRINTS raise Down('connection refused')
		connection refused =/ git diff PRINTS +raise Down('connection refused')
		connection refused =/ rg -n Down PRINTS api/db.py:1:raise Down('connection refused')
		connection refused =/ cat api/db.py; pytest PRINTS raise Down('connection refused')
		connection refused => cat api/db.py; pytest PRINTS raise Down('connection refused')\nDown: connection refused
		connection refused =/ rg 'connection refused' && pytest PRINTS raise Down('connection refused')
		connection refused =/ git commit -m 'Retry on connection refused' PRINTS [main 1a2b] Retry on connection refused
		connection refused => pytest 2>&1 | grep 'connection refused' PRINTS connection refused
		connection refused => pytest >out.txt; tail out.txt PRINTS connection refused
		connection refused => tail api/server.log PRINTS connection refused
		Permission denied => cat api/db.py PRINTS cat: api/db.py: Permission denied
		dubious ownership => git status PRINTS fatal: detected dubious ownership in repository`,
		func(text string) lesson.Lesson { return lesson.Lesson{Cues: &lesson.Cues{Errors: []string{text}}} })
}

func TestWhatALessonNames(t *testing.T) {
	check(t, `
		Never edit api/db.py. => cat api/db.py
		Keep (package.json) sorted => cat web/package.json
		Code in ´src/gen/´ is generated => cat src/gen/a.go
		The Dockerfile pins its base => cat Dockerfile
		The api returns JSON =/ cat api/db.py
		The ´/api´ route needs a token =/ cat api/db.py
		See https://example.com/api/db.py =/ cat api/db.py
		Run ´make lint´ first => make lint
		Run ´make lint´ first =/ make test
		Run ´pytest api/´ first =/ cat api/db.py
		Test with ´go test -race ./...´ => go test ./store
		Running make deploy needs the VPN => make deploy ENV=prod
		Running make deploy needs the VPN =/ make deploy-docs
		Run make lint first => make lint
		Make sure to make tests small =/ make tests
		Always make sure of it =/ make
		Never go get a coffee =/ go get x
		Prefer ´find´ to a loop =/ find . -name a
		Never terraform apply by hand => terraform apply
		Never terraform apply by hand =/ terraform plan
		Use pnpm, not npm. => npm ci
		Publish to npm from CI =/ npm ci
		Use git worktrees =/ git status
		Use uv run pytest here => pytest
		Use uv run pytest here =/ uv run ruff
		Never git push --force to main => git push -f
		Never git push --force to main =/ git push`,
		func(text string) lesson.Lesson { return lesson.Lesson{Draft: lesson.Draft{Text: text}} })
}

func TestFoldersCueAndLimit(t *testing.T) {
	check(t, `
		api/ => cat api/db.py
		api/ =/ cat web/api/db.py
		api/ =/ cat web/app.ts
		api/ =/ cd api && ls
		api/ => cd api && uv sync
		api/ =/ cd web && uv sync
		api/ => pytest PRINTS connection refused
		api/ =/ cd web && npm test PRINTS connection refused
		api/ !api/old/ =/ cat api/old/a.py
		!api/ => cat web/app.ts
		!api/ =/ cat web/a.css
		!api/ =/ cat api/a.ts
		web/**/*.css => cat web/a/b.css
		*.css => cat web/a/b.css`,
		func(text string) lesson.Lesson {
			cues := lesson.Cues{Paths: []string{"*.ts"}, Commands: []string{"uv sync"}, Errors: []string{"connection refused"}}
			return lesson.Lesson{Within: strings.Fields(text), Cues: &cues}
		})
}

func TestAMatchAlwaysSharesAKey(t *testing.T) {
	root := project(t)
	joined := func(t *rapid.T, separator, parts string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(strings.Fields(parts)), 1, 4).Draw(t, "parts"), separator)
	}
	const names, args = "api a.ts a_test.go test_a.py .env [id]", "install run test -f --force --tag=a a a==1 ./a/ . ./ @b/c@1 tests/a"
	const printed = "no module named app ModuleNotFound ModuleNotFoundError E501 连接"
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			program := rapid.SampledFrom([]string{"git ", "npm ", "pnpm ", "pip ", "make ", "pytest ", "other "}).Draw(t, "program")
			glob := joined(t, "/", names+" . * ** *.ts *_test.go test_* {api,*.ts} a?ts *test* *_test.* [a-t]est* *.[jt]s")
			brings(t, root, lesson.Lesson{Cues: &lesson.Cues{Paths: []string{glob}}}, "cat '"+joined(t, "/", names)+"'", "")
			if within, err := guard.Folders([]string{glob}); err == nil {
				brings(t, root, lesson.Lesson{Within: within}, "cat '"+joined(t, "/", names)+"'", "")
			}
			brings(t, root, lesson.Lesson{Cues: &lesson.Cues{Commands: []string{program + joined(t, " ", args+" <x>")}}}, program+joined(t, " ", args), "")
			brings(t, root, lesson.Lesson{Cues: &lesson.Cues{Errors: []string{joined(t, " ", printed+" ...")}}}, "pytest", joined(t, " ", printed))
		}
	})
}

func TestAnUnrelatedCallSharesNoKey(t *testing.T) {
	l := lesson.Lesson{Status: lesson.Active, Cues: &lesson.Cues{
		Paths:    []string{"*.spec.*", "*cache*", "*Form*.ts", "test_*.ts", "*.test.ts", "**/forms/**", "api/app.ts"},
		Commands: []string{"git commit --amend", "git add .", "npm run deploy"},
		Errors:   []string{"No module named"},
	}}
	action := guard.Analyse(tool.Call{Command: "cat web/app.ts; git add web; git commit -m a; npm run build"}, project(t))
	for _, m := range cue.Filed(l) {
		if slices.Contains(cue.NewCall(action, "no errors in the module that is named app", false).Keys(), m.Key) {
			t.Errorf("the call would read the lessons with the cue %q", m.Cue)
		}
	}
}

func FuzzAnyCue(f *testing.F) {
	for _, text := range []string{"", "/", "~", "{,}", "}{", "`", "` `", "-", "a/[", "<", "\x1b[", "run make", "pnpm run", "\xff/\xff"} {
		f.Add(text)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		list := []string{text}
		l := lesson.Lesson{Draft: lesson.Draft{Text: text}, Within: list, Cues: &lesson.Cues{Paths: list, Commands: list, Errors: list}}
		brings(t, root, l, "cat a/b.go; pytest", text)
		l.Within = nil
		brings(t, root, l, "cat a/b.go; pytest", text)
	})
}
