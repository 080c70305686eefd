//go:build unix

package background

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// detach puts cmd out of reach of the terminal, and of a host that ends its
// hook's process group.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// Go closes its own files on exec, but not those that the host left open in us.
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
}

// endGroup ends this process and the group that it leads. Run by hand in a
// script it leads none, and ends alone.
func endGroup() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}
