//go:build unix

// Package process ends a program together with those that it started.
package process

import (
	"os/exec"
	"syscall"
)

// KillWithChildren makes cancelling cmd end its whole process group.
func KillWithChildren(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
