package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"rlhf/e2e/mockmodel"
	"rlhf/internal/testenv"
)

// agent is what differs between the hosts, for tests that hold on each.
type agent struct {
	name string
	// install points the agent at the scripted model.
	install func(*world)
	// command sends one prompt, in a new session or in the latest.
	command func(w *world, prompt string, resume bool) []string
	shell   func(command string) mockmodel.Turn
	read    func(path string) mockmodel.Turn
	replace func(path, before, after string) mockmodel.Turn
	mcp     func(tool string, input map[string]any) mockmodel.Turn
	// conversation and results locate, in a request, all messages and the tools' results.
	conversation, results string
}

var claude = agent{
	name:    "claude",
	install: func(*world) {},
	command: func(w *world, prompt string, resume bool) []string {
		return withIf(resume, []string{w.claude, "-p", prompt, "--permission-mode", "manual", "--allowedTools", "Bash,Edit"}, "--continue")
	},
	shell: bash,
	read: func(path string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "Read", Input: map[string]any{"file_path": path}}
	},
	replace: func(path, before, after string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "Edit", Input: map[string]any{"file_path": path, "old_string": before, "new_string": after}}
	},
	mcp: func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Tool: "mcp__rlhf__" + tool, Input: input}
	},
	conversation: "messages", results: `messages.#.content.#(type=="tool_result")`,
}

var codex = agent{
	name:    "codex",
	install: installCodex,
	command: func(w *world, prompt string, resume bool) []string {
		return append(withIf(resume, append(w.codexExec(), "--dangerously-bypass-hook-trust"), "resume", "--last"), prompt)
	},
	shell: func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "exec_command", Input: map[string]any{"cmd": command}}
	},
	// Only the rollout tells of the workdir.
	read: func(path string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "exec_command", Input: map[string]any{"cmd": "sed -n '1,200p' " + filepath.Base(path), "workdir": filepath.Dir(path)}}
	},
	replace: func(path, before, after string) mockmodel.Turn {
		patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch", path, before, after)
		return mockmodel.Turn{Tool: "apply_patch", Freeform: patch}
	},
	mcp: func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Namespace: "mcp__rlhf", Tool: tool, Input: input}
	},
	conversation: "input", results: "input.#.output",
}

var gemini = agent{
	name:    "gemini",
	install: installGemini,
	command: func(w *world, prompt string, resume bool) []string {
		program := w.npmProgram("gemini-cli-"+geminiVersion, "gemini")
		return withIf(resume, []string{program, "-m", mockmodel.GeminiModel, "--approval-mode", "yolo", "-p", prompt}, "--resume", "latest")
	},
	shell: func(command string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "run_shell_command", Input: map[string]any{"command": command}}
	},
	read: func(path string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "read_file", Input: map[string]any{"file_path": path}}
	},
	replace: func(path, before, after string) mockmodel.Turn {
		return mockmodel.Turn{Tool: "replace", Input: map[string]any{"file_path": path, "old_string": before, "new_string": after, "instruction": "Change a line"}}
	},
	mcp: func(tool string, input map[string]any) mockmodel.Turn {
		return mockmodel.Turn{Tool: "mcp_rlhf_" + tool, Input: input}
	},
	conversation: "contents", results: "contents.#.parts.#.functionResponse.response",
}

func withIf(wanted bool, args []string, more ...string) []string {
	if wanted {
		return append(args, more...)
	}
	return args
}

func (w *world) npmProgram(folder, name string) string {
	path := filepath.Join(testenv.CacheDir(), folder, "node_modules", ".bin", name)
	if _, err := os.Stat(path); err != nil {
		testenv.Missing(w.t, "%s is not installed; `.ci/run install_%s` installs it", folder, name)
	}
	return path
}

// linkNode puts Node on the scratch PATH, wherever this machine keeps it.
func (w *world) linkNode() {
	node, err := exec.LookPath("node")
	if err != nil {
		testenv.Missing(w.t, "Node is not installed: %v", err)
	}
	w.must(os.MkdirAll(w.standIns(), 0o700))
	w.run("ln", "-sf", node, w.standIns())
}

func (w *world) write(path, content string) {
	w.t.Helper()
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

func (w *world) read(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	w.must(err)
	return string(content)
}

func (w *world) codexProgram() string { return w.npmProgram("codex-"+codexVersion, "codex") }

func (w *world) codexConfig() string { return filepath.Join(w.home, ".codex", "config.toml") }

func (w *world) codexExec() []string {
	return []string{w.codexProgram(), "exec", "-s", "workspace-write", "-m", "gpt-5.5"}
}

// A login shell would drop the stand-ins from the PATH.
const codexSettings = `model_provider = "mock"
allow_login_shell = false
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.apps = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[projects.%q]
trust_level = "trusted"
`

func installCodex(w *world) {
	w.linkNode()
	w.env = append(w.env, "MOCK_KEY=dummy")
	w.write(w.codexConfig(), fmt.Sprintf(codexSettings, w.model.URL, w.project))
}

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false}
}
`

func installGemini(w *world) {
	w.linkNode()
	// Without the last one, Gemini CLI starts twice to get a larger heap.
	w.env = append(w.env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+w.model.URL, "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true")
	w.write(filepath.Join(w.home, ".gemini", "settings.json"), geminiSettings)
}

// setUp installs the agents, and registers rlhf with each.
func (w *world) setUp(agents ...agent) {
	w.t.Helper()
	for _, a := range agents {
		a.install(w)
		w.rlhf("init", "--host", a.name, "--allow-tools")
	}
}

// start sends a prompt in a new session, and returns what the model got.
func (a agent) start(w *world, prompt string, script ...mockmodel.Turn) []mockmodel.Request {
	w.t.Helper()
	return w.converse(a.command(w, prompt, false), script...)
}

// resume sends a further prompt in the latest session.
func (a agent) resume(w *world, prompt string) {
	w.t.Helper()
	w.converse(a.command(w, prompt, true))
}

func (w *world) converse(command []string, script ...mockmodel.Turn) []mockmodel.Request {
	w.t.Helper()
	w.model.Script(script...)
	output := w.run(command[0], command[1:]...)
	requests := w.model.Requests()
	if len(requests) == 0 || len(requests) < len(script) {
		w.t.Fatalf("the model got %d requests for a script of %d turns:\n%s", len(requests), len(script), output)
	}
	return requests
}

func onCodexAndGemini(t *testing.T, test func(*testing.T, *world, agent)) {
	onEach(t, test, codex, gemini)
}

func onEveryAgent(t *testing.T, test func(*testing.T, *world, agent)) {
	onEach(t, test, claude, codex, gemini)
}

// onEach runs a test in a world of its own for each agent.
func onEach(t *testing.T, test func(*testing.T, *world, agent), agents ...agent) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t), a)
		})
	}
}
