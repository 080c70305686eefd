package llm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
)

// sessionVariables tell a program that it runs inside an agent's session.
const sessionVariables = "CLAUDECODE CLAUDE_CODE_ENTRYPOINT CLAUDE_CODE_SESSION_ID CLAUDE_CODE_SSE_PORT CLAUDE_PROJECT_DIR " +
	"CODEX_THREAD_ID CODEX_SANDBOX CODEX_CI GEMINI_CLI GEMINI_PROJECT_DIR GEMINI_SESSION_ID"

// instructions take the place of an agent's own, which are long and about coding.
const instructions = "Answer the user's request with one JSON object and nothing else."

// agent is an installed coding agent, run as a plain model.
type agent struct {
	name, title string
	// keyVariables are those whose API key the agent would use.
	keyVariables []string
	ask          func(ctx context.Context, c call, r Request) (reply, error)
	// program is the agent's path, and model what to ask it for.
	program, model string
}

func newAgent(name, model string) (route, error) {
	known := []agent{claude(), codex(), gemini()}
	i := slices.IndexFunc(known, func(a agent) bool { return a.name == name })
	if i < 0 {
		return nil, fmt.Errorf("%q cannot be asked as a model; %s", excerpt(name), pickModel)
	}
	a := known[i]
	program, err := exec.LookPath(a.name)
	if err != nil {
		return nil, fmt.Errorf("`%s` is not on the PATH; install %s, or %s", a.name, a.title, pickModel)
	}
	a.program, a.model = program, model
	return a, nil
}

func (a agent) label() string { return a.title }

func (a agent) Recipient() Recipient {
	billing := fmt.Sprintf("It counts against the plan or the API key that %s is set up with; %s is not set.", a.title, a.keyVariables[0])
	if i := slices.IndexFunc(a.keyVariables, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 {
		billing = fmt.Sprintf("%s is set, so expect that API key to be billed.", a.keyVariables[i])
	}
	return Recipient{Key: a.name, Name: a.title + ", under your own login", Billing: billing, Agent: a.name}
}

func (a agent) send(ctx context.Context, r Request) (reply, error) {
	folder, err := os.MkdirTemp("", "rlhf-reflect-")
	if err != nil {
		return reply{}, fmt.Errorf("needs an empty folder (%w); check TMPDIR", err)
	}
	defer os.RemoveAll(folder)
	return a.ask(ctx, call{a, folder}, r)
}

// call is one use of an agent, in a folder of its own.
type call struct {
	agent
	folder string
}

func (c call) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir = c.folder
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(strings.Fields(sessionVariables), name)
	})
	return cmd
}

// write puts files in the folder, each whole or not at all.
func (c call) write(files map[string][]byte) error {
	for name, content := range files {
		path := filepath.Join(c.folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), atomic.WriteFile(path, bytes.NewReader(content))); err != nil {
			return fmt.Errorf("needs a file (%s); check that the folder can be written to", excerpt(err.Error()))
		}
	}
	return nil
}

// withModel adds the flag that all the agents share.
func (c call) withModel(args ...string) []string {
	if c.model != "" {
		args = append(args, "--model="+c.model)
	}
	return args
}

func (c call) explain(f failure) error {
	return f.explain(fmt.Sprintf("run `%s` and log in", c.name))
}
