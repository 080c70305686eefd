package programs

import (
	"slices"
	"strings"

	"rlhf/internal/lesson"
)

// Tasks lists the jobs that a lesson can ask for without naming a command.
var Tasks = lesson.Tasks

// Does reports whether the invocation does one of the Tasks.
func (inv *Invocation) Does(task string) bool {
	if inv.OnlyAsks() || inv.DryRun() || inv.Has("--collect-only", "--listTests", "--no-run") {
		return false
	}
	return Among(task, inv.tasks())
}

// surelyDoes leaves out a script such as `check`, which may do any of several tasks.
func (inv *Invocation) surelyDoes(task string) bool {
	return inv.Does(task) && (Among(inv.Program, "mvn gradle") || Among(task, strings.ReplaceAll(inv.tasks(), anyCheck, "")))
}

const anyCheck = "test lint typecheck"

// tasks returns what the invocation does, separated by spaces.
func (inv *Invocation) tasks() string {
	switch inv.Program + " " + inv.Operand(0) {
	case "go vet", "cargo clippy", "flutter analyze", "dart analyze":
		return "lint typecheck"
	case "go build", "cargo build":
		return "build typecheck"
	case "cargo check", "deno check":
		return "typecheck"
	case "biome check", "biome ci", "pre-commit run":
		return "lint format"
	case "ruff format", "golangci-lint fmt":
		return "format"
	case "cargo nextest", "cypress run":
		return "test"
	case "mix credo", "terraform validate":
		return "lint"
	}
	switch {
	case inv.Program == "tsc" && !inv.Has("--noEmit"):
		return "typecheck build"
	case inv.Program == "node" && inv.Has("--test"):
		return "test"
	case inv.Program == "make" && len(inv.Operands) == 0, inv.Program == "cmake" && inv.Has("--build"):
		return "build"
	case taskOfProgram(inv.Program) != "":
		return taskOfProgram(inv.Program)
	case Among(inv.Program, "make just task rake mvn gradle sbt turbo nx mage xcodebuild"):
		return inv.tasksOfTargets()
	case Among(inv.Program, "npm pnpm yarn bun deno composer hatch pdm") && Among(inv.Operand(0), "run task"):
		return taskOfName(inv.Operand(1))
	case Among(inv.Program, "go cargo bun deno dotnet swift flutter dart mix bazel rails manage.py artisan composer playwright next vite ng docker terraform tofu biome hatch uv poetry zig stack cabal helm"):
		return taskOfName(inv.Operand(0))
	case strings.HasSuffix(inv.Program, ".sh"):
		return taskOfName(strings.TrimPrefix(strings.TrimPrefix(inv.Program, "run_"), "run-"))
	}
	return ""
}

func (inv *Invocation) tasksOfTargets() string {
	var tasks []string
	for _, target := range inv.Operands {
		tasks = append(tasks, taskOfName(target), taskOfName(target[strings.LastIndexByte(target, ':')+1:]))
		skipsTests := inv.Has("-DskipTests", "-Dmaven.test.skip") || slices.Contains(inv.Values("--exclude-task"), "test")
		if Among(inv.Program, "mvn gradle") && Among(target, "build install package verify") {
			tasks = append(tasks, "build")
			if !skipsTests {
				tasks = append(tasks, "test")
			}
		}
	}
	return strings.Join(tasks, " ")
}

func taskOfProgram(program string) string {
	switch {
	case Among(program, "pytest unittest jest vitest mocha ava rspec phpunit pest tox nox ctest gotestsum bats"):
		return "test"
	case Among(program, "eslint oxlint stylelint ruff flake8 pylint golangci-lint staticcheck rubocop shellcheck swiftlint ktlint phpcs"):
		return "lint"
	case Among(program, "prettier black isort yapf gofmt gofumpt goimports rustfmt clang-format shfmt swiftformat pint"):
		return "format"
	case Among(program, "tsc vue-tsc svelte-check mypy pyright phpstan"):
		return "typecheck"
	case Among(program, "webpack rollup esbuild ninja"):
		return "build"
	}
	return ""
}

// taskOfName guesses from the name of a script or target, such as test:unit.
func taskOfName(name string) string {
	if Among(name, "type-check check-types check:types") {
		return "typecheck"
	}
	if end := strings.IndexAny(name, ":-_."); end > 0 {
		name = name[:end]
	}
	switch name {
	case "test", "tests", "spec", "e2e", "coverage":
		return "test"
	case "lint", "eslint", "clippy":
		return "lint"
	case "format", "fmt", "prettier", "spotlessApply":
		return "format"
	case "typecheck", "types", "tsc", "mypy":
		return "typecheck"
	case "build", "compile", "assemble":
		return "build"
	case "check", "verify", "validate":
		return anyCheck
	}
	return ""
}
