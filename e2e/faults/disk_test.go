//go:build linux

package faults_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// smallDiskVariable names the tmpfs, in the copy of a test that runs in its own
// mount namespace.
const smallDiskVariable = "FAULTS_SMALL_DISK"

func onSmallDisk(dir string, command ...string) *exec.Cmd {
	args := []string{"--mount", "sh", "-c", `mount -t tmpfs -o size=4m tmpfs "$0" && exec "$@"`, dir}
	if os.Geteuid() != 0 {
		args = append([]string{"--map-root-user"}, args...)
	}
	cmd := exec.Command("unshare", append(args, command...)...)
	cmd.Env = append(os.Environ(), smallDiskVariable+"="+dir)
	return cmd
}

func TestAFullDisk(t *testing.T) {
	w, disk := newWorld(t), os.Getenv(smallDiskVariable)
	if disk == "" {
		if out, err := onSmallDisk(w.project, "true").CombinedOutput(); err != nil {
			t.Skipf("needs a mount namespace; TestFilesThatCannotGrow stands in: %v: %s", err, out)
		}
		inner := onSmallDisk(w.project, os.Args[0], "-test.run=^TestAFullDisk$")
		inner.Env = append(inner.Env, binaryVariable+"="+w.binary)
		if out, err := inner.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	w.project = disk
	w.withModel().taught()
	ballast := filepath.Join(disk, "ballast")
	for _, free := range []int64{0, 16 << 10, 40 << 10, 72 << 10} {
		if err := os.WriteFile(ballast, make([]byte, 4<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("the disk did not fill up: %v", err)
		}
		w.must(os.Truncate(ballast, int64(len(w.read(ballast)))-free))
		w.writeWithoutRoom(free, func() { w.must(os.Remove(ballast)) })
	}
}

func TestFilesThatCannotGrow(t *testing.T) {
	w := newWorld(t).taught()
	for _, blocks := range []int64{4, 80} {
		w.limits = fmt.Sprint("ulimit -f ", blocks)
		w.writeWithoutRoom(blocks, func() { w.limits = "" })
	}
}

// writeWithoutRoom writes until that is refused, and then checks the recovery.
func (w *world) writeWithoutRoom(round int64, makeRoom func()) {
	var acknowledged []string
	for n := 0; ; n++ {
		name := fmt.Sprintf("src/round%d/part%d.go", round, n)
		r := w.run("", []string{"learn", "down"}[n%2], "never edit "+name+", "+strings.Repeat("it is generated, ", 20))
		if r.status != 0 {
			w.contains(r.err, "free some disk space")
			break
		}
		acknowledged = append(acknowledged, name)
	}
	w.hooksLetPass()
	w.stillWorks()
	makeRoom()
	w.ok("doctor", "--fix")
	w.contains(w.ok("list", "--json"), acknowledged...)
}

// unprivileged makes the commands run as a user whom file modes bind.
func (w *world) unprivileged() *world {
	const nobody = 65534
	if os.Geteuid() == 0 {
		w.moveBinary()
		w.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		w.must(os.Chmod(filepath.Dir(w.root), 0o755))
		w.walk(w.root, func(path string, _ bool) error { return os.Chown(path, nobody, nobody) })
	}
	return w
}

// moveBinary makes the commands run from a new copy.
func (w *world) moveBinary() {
	dir, err := os.MkdirTemp(w.root, "bin")
	w.must(err)
	// A file that this process held open could be inherited by a child, and be busy.
	w.must(exec.Command("cp", w.binary, dir+"/rlhf").Run())
	w.binary = dir + "/rlhf"
}

func TestAReadOnlyStoreStillServes(t *testing.T) {
	for name, frozen := range map[string]string{"all of it": "", "the index": "index"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t).unprivileged().taught()
			w.walk(w.store(frozen), func(path string, isDir bool) error {
				if isDir {
					t.Cleanup(func() { _ = os.Chmod(path, 0o700) })
					return os.Chmod(path, 0o555)
				}
				return os.Chmod(path, 0o444)
			})
			w.hooksLetPass()
			w.stillWorks()
			if frozen == "" {
				w.contains(w.hook("UserPromptSubmit", "never use bower here"), "was not saved", "permission denied")
			}
			w.refuses("writable", "", "learn", "Keep commit subjects short")
			w.refuses("problem", "", "doctor")
			w.contains(w.ok("doctor", "--fix"), "restored permissions")
			w.learn("Keep commit subjects short")
			w.stillWorks()
		})
	}
}
