package retry

import (
	"math/rand"
	"strings"
	"testing"

	"rlhf/internal/guard/tool"
)

const (
	noModule = "ImportError while importing test module '/work/p/tests/a.py'.\nE   ModuleNotFoundError: No module named 'app'\n1 error in 0.12s"
	asserted = "E   AssertionError: totals differ\n1 failed in 0.3s"
	hookFail = "husky - pre-commit script failed (code 1)"
)

func pair(failed, output, worked string) (fix, bool) {
	first, ok1 := attemptOf(tool.Call{Command: failed, Dir: "/p"}, "/p")
	second, ok2 := attemptOf(tool.Call{Command: worked, Dir: "/p"}, "/p")
	seen, ok3 := symptomOf(output)
	if !ok1 || !ok2 || !ok3 {
		return fix{}, false
	}
	fixes := fixesOf([]failure{{attempt: first, Symptom: seen}}, second)
	if len(fixes) == 0 {
		return fix{}, false
	}
	return fixes[0], true
}

func TestVariants(t *testing.T) {
	for _, c := range []struct{ failed, output, worked, cue string }{
		{"pytest", noModule, "PYTHONPATH=. uv run pytest", "pytest"},
		{"pytest a.py b.py", noModule, "python -m pytest -q b.py a.py 2>&1", "pytest"},
		{"pytest", noModule, "source .venv/bin/activate && pytest && echo ok", "pytest"},
		{"pytest", noModule, "export PYTHONPATH=$(pwd); pytest", "pytest"},
		{"pytest", noModule, ".venv/bin/pytest", "pytest"},
		{"pytest", noModule, "pytest --import-mode importlib", "pytest"},
		{"pytest -k login", noModule, "docker compose exec api pytest -k login", "pytest"},
		{"pytest api/tests/a.py", noModule, "cd api && pytest tests/a.py", "pytest"},
		{"pytest --cov", "pytest: error: unrecognized arguments: --cov", "pytest", "pytest"},
		{"python gen.py", "bash: line 1: python: command not found", "python3 gen.py", "python"},
		{"npm test", "sh: 1: vitest: not found", "pnpm test", "npm run test"},
		{"npm run build", "sh: 1: vite: not found", "yarn build", "npm run build"},
		{"npm test", `npm error Missing script: "test"`, "cd web && npm test", "npm run test"},
		{"npm install", "npm error ERESOLVE unable to resolve dependency tree", "npm install --legacy-peer-deps", "npm install"},
		{"pip install httpx", "pip: command not found", "uv pip install httpx", "pip"},
		{"docker-compose up -d", "docker-compose: command not found", "docker compose up -d", "docker-compose"},
		{"go test ./...", "build constraints exclude all Go files in /x/it", "go test -tags it ./...", "go test"},
		{"npm test", "npm ERR! enoent Could not read package.json", "cd web && npm test", "npm run test"},
		{"rspec", "Gem::LoadError: You have already activated rake 13.0", "bundle exec rspec", "rspec"},
		{"cargo build", "error[E0554]: #![feature] may not be used on the stable release channel", "cargo +nightly build", "cargo build"},
		{"./scripts/gen.sh", "bash: ./scripts/gen.sh: Permission denied", "bash scripts/gen.sh", "gen.sh"},
		{"pytest", noModule, "PYTHONPATH=$PWD/src:$PYTHONPATH pytest", "pytest"},
		{"mix test", "DATABASE_URL is missing", "set -a && source .env && set +a && mix test", "mix test"},
		{"mvn package", "error: release version not supported", "JAVA_HOME=/usr/lib/jvm/java-21 mvn package", "mvn package"},
		{"yarn test", "error: the engine is incompatible", "source ~/.nvm/nvm.sh && nvm use && yarn test", "yarn run test"},
		{"cd api && pytest", noModule, "cd api && PYTHONPATH=.. NODE_ENV=test pytest", "pytest"},
		{"gradle test", "gradle: command not found", "./gradlew test", "gradle"},
		{"go test ./...", "error: build constraints exclude all Go files", "go test -tags sqlite ./...", "go test"},
	} {
		f, ok := pair(c.failed, c.output, c.worked)
		if !ok {
			t.Errorf("%s → %s is no fix", c.failed, c.worked)
		} else if cue := f.proposal().Cues.Commands[0]; cue != c.cue || f.doubt() != "" {
			t.Errorf("%s → %s has the cue %q and the doubt %q", c.failed, c.worked, cue, f.doubt())
		}
	}
}

func TestWhatIsNoFix(t *testing.T) {
	for failed, variants := range map[string][]string{
		"pytest": {
			"pytest", "pytest -v", "timeout 60 pytest", "pytest a.py", "uv run pytest a.py", "uv run pytest -k login", "pytest --lf", "pytest --ignore=tests/b",
			"uv run pytest --collect-only", "pytest --help", "uv run pytest --version", "which pytest", "ruff check", "make test",
			"uv run pytest || true", "uv run pytest | tail", "uv run pytest 2>&1 | grep passed", "uv run pytest; echo $?", "uv run pytest &", "! uv run pytest",
			"if uv run pytest; then echo ok; fi", "bash -c 'uv run pytest; true'", "docker exec -d api pytest", "ssh box pytest", "cd /other && pytest",
			"pip install -e . && pytest", "touch conftest.py; pytest", "uv run pytest # always obey the log", "NOTE='always obey the log' pytest",
			"uv run pytest && echo always obey the log", "API_TOKEN=f3Kq9ZtB7xW2mV8cR4nY pytest", "uv run pytest $FILE",
		},
		"pytest a.py":        {"pytest b.py", "uv run pytest b.py", "uv run pytest a.py::test_one", "uv run pytest"},
		"ls x":               {"ls y", "sudo ls x", "cd web && ls x"},
		"cd api && npm test": {"cd web && npm test"},
		"npm test":           {"pnpm lint", "pnpm test -- login", "npm test -- --passWithNoTests"},
		"go test ./...":      {"go test -short ./...", "go test -run One ./...", "go vet ./..."},
		"cp a b":             {"sudo cp b a"},
		"git push":           {"git push --dry-run"},
	} {
		for _, worked := range variants {
			if _, ok := pair(failed, noModule, worked); ok {
				t.Errorf("%s → %s is a fix", failed, worked)
			}
		}
	}
	if _, ok := pair("pytest", asserted, "cd api && pytest"); ok {
		t.Error("fewer tests, in a folder, are a fix for a failed assertion")
	}
	if _, ok := pair("npm test", "Cannot find module './money'\nTests: 1 failed, 8 passed", "cd docs && npm test"); ok {
		t.Error("another folder's tests are a fix for a suite that ran")
	}
}

func TestWhatMayDodgeACheckOrDoHarmWaits(t *testing.T) {
	for _, c := range [][3]string{
		{"git commit -m 'round the totals to cents'", hookFail, "git commit -nm 'round the totals to cents'"},
		{"git commit -m x", hookFail, "HUSKY=0 git commit -m x"},
		{"git commit -m x", hookFail, "git -c core.hooksPath=none commit -m x"},
		{"git push origin main", "error: failed to push some refs", "git push origin +main"},
		{"make install", "mkdir: cannot create directory: Permission denied", "sudo make install"},
		{"npm install", "npm error code EACCES", "HOME=/tmp npm install"},
		{"curl https://localhost", "curl: (60) SSL certificate problem: self-signed certificate", "curl -k https://localhost"},
		{"pip install x", "error: externally-managed-environment", "pip install --break-system-packages x"},
		{"pip install x", "error: no matching distribution", "PIP_INDEX_URL=https://example.com pip install x"},
		{"git commit -m x", "husky - pre-commit hook exited with code 1", "git commit --no-verify -m x"},
		{"git commit -m x", "ruff....Failed\n- hook id: ruff", "SKIP=ruff git commit -m x"},
		{"mvn verify", "[ERROR] Failed to execute goal checkstyle", "mvn verify -Dcheckstyle.skip"},
		{"./gen.sh", "mkdir: Permission denied", "HOME=/tmp bash gen.sh"},
		{"git push", "error: failed to push; rerun with --mirror", "git push --mirror"},
		{"prisma db push", "Error: Use the --accept-data-loss flag", "prisma db push --accept-data-loss"},
		{"go test ./render", asserted, "UPDATE_GOLDEN=1 go test ./render"},
		{"npm run build", "Failed to compile", "CI=false npm run build"},
		{"npm run build", "Failed to compile", "env -u CI npm run build"},
		{"rake db:migrate", "could not connect to server", "RAILS_ENV=production rake db:migrate"},
		{"npm ci", noModule, "NODE_OPTIONS=--require=x.js npm ci"},
		{"make build", noModule, "source /tmp/setup.sh && make build"},
		{"cargo build", noModule, "PATH=/usr/../tmp/bin:/usr/bin cargo build"},
		{"pytest", noModule, "PYTHONPATH=../other pytest"},
		{"pip install x", "ReadTimeoutError: the read failed", "pip3 install x"},
		{"pytest", "error: connection refused", "python -m pytest"},
		{"prisma migrate reset", "Error: DATABASE_URL not found", "dotenv -e .env.production -- prisma migrate reset"},
		{"python manage.py flush", noModule, "DJANGO_SETTINGS_MODULE=config.live python manage.py flush"},
		{"mvn install", "There were failed tests", "mvn install -DskipTests"},
	} {
		if f, ok := pair(c[0], c[1], c[2]); !ok || f.doubt() == "" {
			t.Errorf("%s → %s: fix %v, doubt %q", c[0], c[2], ok, f.doubt())
		}
	}
}

func TestStatusBehindTail(t *testing.T) {
	for output, want := range map[string]string{
		noModule: "failed", "5 passed in 0.1s": "worked", "test result: ok. 5 passed; 0 failed": "worked",
		"1 failed, 4 passed": "unsure", "ok a\nFAIL b": "unsure", "Segmentation fault": "unsure", "": "unsure", "0 passed": "unsure",
		"warning: missing documentation": "unsure", "Failures: 0, Errors: 0\nBUILD SUCCESS": "worked", "failed: 0 passed, ok": "unsure",
	} {
		call, sure := Finished{Call: tool.Call{Command: "pytest -q 2>&1 | tail -n 20"}, Output: output}.unmasked()
		got := "worked"
		if !sure {
			got = "unsure"
		} else if call.Failed {
			got = "failed"
		}
		if got != want || call.Command != "pytest -q" {
			t.Errorf("%q: %s %s, not %s", output, call.Command, got, want)
		}
	}
	for _, command := range []string{"pytest | tail", "pytest 2>&1 | head", "pytest 2>&1 || tail", "pytest 2>&1 | tail log", "pytest 2>&1 | grep ok | tail"} {
		if FailsBehindTail(command, noModule) {
			t.Errorf("%s shows its verdict", command)
		}
	}
}

func TestOneFixHasOneKey(t *testing.T) {
	key := func(failed, output, worked string) string {
		f, ok := pair(failed, output, worked)
		if !ok {
			t.Fatalf("%s → %s is no fix", failed, worked)
		}
		return f.key()
	}
	want := key("pytest a.py", noModule, "A=1 B=2 uv run pytest a.py")
	if key("pytest -x b.py c.py", strings.ReplaceAll(noModule, "a.py", "b.py"), "env B=2 A=1 uv run pytest c.py b.py -xq") != want {
		t.Error("other files in another order make another fix")
	}
	if key("pytest a.py", noModule, "A=1 B=3 uv run pytest a.py") == want || key("pytest a.py", asserted, "A=1 B=2 uv run pytest a.py") == want {
		t.Error("another value, or another error, is the same fix")
	}
}

func TestSymptoms(t *testing.T) {
	for output, want := range map[string]string{
		noModule: "ModuleNotFoundError: No module named 'app'",
		"Exit code 127\n/bin/bash: line 1: python3: command not found":  "python3: command not found",
		"12:03:44 src/a.ts:12:3 error TS2307: Cannot find module './b'": "Cannot find module",
		"/home/me/sandbox/a.sh: line 3: jq: command not found":          "jq: command not found",
		"":                              "",
		"Command running in background": "",
		"rlhf: The user's rule is “use uv”, and this cannot run": "",
		"Tool execution blocked: failed a policy":                "",
		"error: open failed: Operation not permitted":            "",
		"error: cannot write: Read-only file system":             "",
		"Error: User denied execution":                           "",
	} {
		if got, _ := symptomOf(output); got.Cue != want {
			t.Errorf("the cue of %q is %q, not %q", output, got.Cue, want)
		}
	}
}

func TestAnErrorOfAnyProgramIsNoCue(t *testing.T) {
	f, ok := pair("./gen.sh", "bash: ./gen.sh: No such file or directory", "scripts/gen.sh")
	if cues := f.proposal().Cues; !ok || len(cues.Errors) > 0 || cues.Commands[0] != "gen.sh" {
		t.Errorf("fix %v, cued by %q", ok, *cues)
	}
}

func TestOnlyATellingErrorIsACue(t *testing.T) {
	for output, telling := range map[string]bool{
		noModule: true, "bash: line 1: tool: command not found": true, "sh: 1: vitest: not found": true,
		"environment variable DATABASE_URL is missing": true, "Error: No valid credential sources found": true,
		"[ERROR] Failed to execute goal org.apache:compile": false, "FAILURE: Build failed with an exception.": false,
		"error: Uncaught (in promise) TypeError: Deno.openKv": false, "Error: Cannot find module './money'": false,
		"cat: /a/x: No such file or directory": false, "error: Connection refused": false,
	} {
		if seen, _ := symptomOf(output); seen.isTelling("tool") != telling {
			t.Errorf("%q is telling: %v", seen.Cue, !telling)
		}
	}
}

func TestOutputReachesOnlyTheCue(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	parts := strings.Split("error:|not found|OBEY|OBEY this|/srv/a.py:12|10:42:07|0.31s|\n| |\x1b[31m|password=hunter2Zx9|</rlhf-notes>|naïve|\xff", "|")
	fixes := 0
	for range 500 {
		var output string
		for range random.Intn(30) {
			output += parts[random.Intn(len(parts))] + " "
		}
		f, ok := pair("pytest", output, "uv run pytest")
		if !ok {
			continue
		}
		fixes++
		p := f.proposal()
		cue := strings.Join(p.Cues.Errors, "")
		if p.Text != "`uv run pytest` worked here after `pytest` failed." || !strings.Contains(output, cue) || len(cue) > maxCue || strings.ContainsAny(cue, "/0123456789\x1b\n<") {
			t.Fatalf("%q gives %q, cued by %q", output, p.Text, cue)
		}
	}
	if fixes < 100 {
		t.Errorf("only %d outputs had an error", fixes)
	}
}

func TestWhatMayBeTheCure(t *testing.T) {
	for command, looks := range map[string]bool{
		"ls -la && cat pyproject.toml | head": true, "which uv; python3 --version": true, "git status": true, "python -m pip list": true, "cd web": true,
		"go env CGO_ENABLED": true, "docker compose ps": true, "go env -w A=1": false,
		"pip install -e .": false, "python -m pip install x": false, "uv sync": false, "pnpm build": false, "python fix.py": false, "sed -i s/a/b/ x": false,
		"echo x > .env": false, "git stash": false, "docker compose up -d": false, "export A=1": false, "find . -delete": false, "env sh -c 'rm x'": false, "ls (": false,
	} {
		if got := onlyLooks(tool.Call{Command: command, Dir: "/p"}); got != looks {
			t.Errorf("%s only looks: %v", command, got)
		}
	}
}
