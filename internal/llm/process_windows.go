package llm

import (
	"context"
	"os/exec"
	"syscall"
)

// shellCommand passes the line as it is, since cmd.exe does not undo Go's quoting.
func shellCommand(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	return cmd
}
