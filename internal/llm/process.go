package llm

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"rlhf/internal/host"
	"rlhf/internal/process"
)

// run gives a program the prompt. An exit status is no error; cmd.ProcessState has it.
func run(cmd *exec.Cmd, prompt string) (out host.Output, _ error) {
	process.KillWithChildren(cmd)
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
	_, out.Failed = errors.AsType[*exec.ExitError](err)
	switch {
	case stdout.full:
		return out, errTooLong()
	case err != nil && !out.Failed:
		return out, fmt.Errorf("could not be started (%w); check that it runs in a terminal", err)
	}
	out.Stdout, out.Stderr = stdout.kept.String(), stderr.kept.String()
	said := cmp.Or(strings.TrimSpace(out.Stderr), strings.TrimSpace(out.Stdout))
	if said == "" && out.Failed {
		said = err.Error()
	}
	out.Complaint = cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], "it printed nothing")
	return out, nil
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
