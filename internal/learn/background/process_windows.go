package background

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// createNoWindow gives the worker a console of its own that nobody sees. With
// none at all, each program that it starts would open a window.
const createNoWindow = 0x08000000

// detach puts cmd out of reach of the host's console.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP | createNoWindow}
}

// endGroup ends this process and all that it started.
func endGroup() {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(os.Getpid())).Run()
	os.Exit(1)
}
