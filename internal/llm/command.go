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
	out, err := run(shellCommand(ctx, string(c)), r.Prompt)
	if err != nil {
		return reply{}, err
	}
	if out.exit != nil {
		return reply{}, fmt.Errorf("failed with %w (%s); check RLHF_REFLECT_COMMAND or reflect.command", out.exit, excerpt(out.complaint()))
	}
	return reply{text: out.stdout}, nil
}
