//go:build !unix

package process

import (
	"os/exec"
	"strconv"
)

// KillWithChildren makes cancelling cmd end its process tree: on Windows the
// git on the path, for one, is a launcher for the real one.
func KillWithChildren(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		if exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
			return nil
		}
		return cmd.Process.Kill()
	}
}
