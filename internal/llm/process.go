package llm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// outcome is what a program printed, and how it ended.
type outcome struct {
	stdout, stderr string
	exit           *exec.ExitError
}

// run gives a program the prompt. An exit status is part of the outcome, not an error.
func run(cmd *exec.Cmd, prompt string) (outcome, error) {
	killWithChildren(cmd)
	stdout, stderr := capped{overflow: cmd.Cancel}, capped{}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(prompt), &stdout, &stderr
	// An administrator's hooks run whatever the flags say.
	cmd.Env = append(cmd.Environ(), "RLHF_DISABLE=1")
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	// The program has ended, but a child of it holds the pipes open.
	if errors.Is(err, exec.ErrWaitDelay) {
		_ = cmd.Cancel() // it may have gone since
		err = nil
	}
	out := outcome{stdout: stdout.kept.String(), stderr: stderr.kept.String()}
	switch {
	case stdout.full:
		return out, errTooLong()
	case err != nil && !errors.As(err, &out.exit):
		return out, fmt.Errorf("could not be started (%w); check that it runs in a terminal", err)
	}
	return out, nil
}

// complaint is the last thing that a failed program said.
func (o outcome) complaint() string {
	text := cmp.Or(strings.TrimSpace(o.stderr), strings.TrimSpace(o.stdout))
	if text == "" && o.exit != nil {
		return o.exit.Error()
	}
	return cmp.Or(text[strings.LastIndexByte(text, '\n')+1:], "it printed nothing")
}

// capped keeps the start of a stream.
type capped struct {
	kept     bytes.Buffer
	full     bool
	overflow func() error
}

func (c *capped) Write(p []byte) (int, error) {
	if c.full = c.full || c.kept.Len()+len(p) > maxOutputBytes; !c.full {
		return c.kept.Write(p)
	}
	if c.overflow != nil {
		return 0, cmp.Or(c.overflow(), errTooLong())
	}
	return len(p), nil
}
