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

	"github.com/natefinch/atomic"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
)

// instructions take the place of an agent's own, which are long and about coding.
const instructions = "Answer the user's request with one JSON object and nothing else."

// agent is an installed coding agent, run as a plain model.
type agent struct {
	host.Model
	// program is the agent's path, and model what to ask it for.
	program, model string
}

func newAgent(name, model string) (route, error) {
	named, _ := hosts.Named(name)
	h, ok := named.(host.Model)
	if !ok {
		return nil, fmt.Errorf("%q cannot be asked as a model; %s", excerpt(name), pickModel())
	}
	program, err := exec.LookPath(h.Setup().Program)
	if err != nil {
		return nil, fmt.Errorf("`%s` is not on the PATH; install %s, or %s", h.Setup().Program, h.Setup().Title, pickModel())
	}
	return agent{h, program, model}, nil
}

func (a agent) label() string { return a.Setup().Title }

func (a agent) Recipient() Recipient {
	keys := a.Setup().KeyVariables
	billing := fmt.Sprintf("It counts against the plan or the API key that %s is set up with; %s is not set.", a.label(), keys[0])
	if i := slices.IndexFunc(keys, func(name string) bool { return os.Getenv(name) != "" }); i >= 0 {
		billing = fmt.Sprintf("%s is set, so expect that API key to be billed.", keys[i])
	}
	return Recipient{Key: a.Name(), Name: a.label() + ", under your own login", Billing: billing, Agent: a.Name()}
}

func (a agent) send(ctx context.Context, r Request) (reply, error) {
	folder, err := os.MkdirTemp("", "rlhf-reflect-")
	if err != nil {
		return reply{}, fmt.Errorf("needs an empty folder (%w); check TMPDIR", err)
	}
	defer os.RemoveAll(folder)
	q := host.Question{Instructions: instructions, Prompt: r.Prompt, Folder: folder}
	q.Run = func(p host.Process) (host.Output, error) { return a.run(ctx, p) }
	if a.model != "" {
		q.ModelFlags = []string{"--model=" + a.model}
	}
	if len(r.Schema) > 0 {
		q.StrictSchema = strictSchema(r.Schema)
	}
	answer, err := a.Ask(q)
	if err == nil && answer.Failure != "" {
		err = explain(answer.Status, answer.Failure, fmt.Sprintf("run `%s` and log in", a.Setup().Program))
	}
	return reply{answer.Text, answer.Tokens}, err
}

func (a agent) run(ctx context.Context, p host.Process) (host.Output, error) {
	for name, content := range p.Files {
		path := filepath.Join(p.Folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), atomic.WriteFile(path, bytes.NewReader(content))); err != nil {
			return host.Output{}, fmt.Errorf("needs a file (%s); check that the folder can be written to", excerpt(err.Error()))
		}
	}
	cmd := exec.CommandContext(ctx, a.program, p.Args...)
	cmd.Dir = p.Folder
	cmd.Env = append(hosts.OutsideSessions(cmd.Environ()), p.Env...)
	return run(cmd, p.Stdin)
}
