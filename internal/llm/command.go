package llm

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// command is a shell command that reads the prompt and prints the answer.
type command string

func (c command) label() string { return "the reflect command" }

func (c command) Recipient() Recipient {
	return Recipient{
		Key:     fmt.Sprintf("command:%.8x", sha256.Sum256([]byte(c))),
		Name:    fmt.Sprintf("your command `%s`", excerpt(string(c))),
		Billing: "Whether an API key is billed depends on the command.",
	}
}

func (c command) send(ctx context.Context, r Request) (reply, error) {
	cmd := shellCommand(ctx, string(c))
	out, err := run(cmd, r.Prompt)
	if err == nil && out.Failed {
		err = fmt.Errorf("failed with %s (%s); check RLHF_REFLECT_COMMAND or reflect.command", cmd.ProcessState, excerpt(out.Complaint))
	}
	return reply{text: out.Stdout}, err
}
