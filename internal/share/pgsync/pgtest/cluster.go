// Package pgtest runs a throwaway PostgreSQL on loopback, for tests and benchmarks.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNotInstalled reports a machine without the server's programs.
var ErrNotInstalled = errors.New("PostgreSQL is not installed; run `.ci/run install_postgres`")

// nobody runs the server in place of root, which it refuses.
const nobody = 65534

// Cluster is a server with TLS. The role admin needs no password; all others do.
type Cluster struct {
	bin, dir string
	// Port is on 127.0.0.1.
	Port   int
	server *exec.Cmd
	exited chan struct{}
}

// New makes a cluster and starts it. Call Remove when done.
func New() (*Cluster, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is valid
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return nil, ErrNotInstalled
	}
	dir, err := os.MkdirTemp("", "rlhf-pg-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{bin: filepath.Dir(found[len(found)-1]), dir: dir}
	if err = c.create(); err == nil {
		err = c.Start()
	}
	if err != nil {
		c.Remove()
		return nil, err
	}
	return c, nil
}

func (c *Cluster) create() error {
	certificate, key, err := selfSigned()
	if err = errors.Join(err, handOver(c.dir)); err != nil {
		return err
	}
	if out, err := c.command("initdb", "--no-sync", "--username=admin", "--auth=trust", "--encoding=UTF8", "--locale=C").CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	for name, content := range map[string][]byte{
		"server.crt": certificate, "server.key": key,
		"pg_hba.conf": []byte("host all admin 127.0.0.1/32 trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n"),
	} {
		path := filepath.Join(c.dir, name)
		if err := errors.Join(os.WriteFile(path, content, 0o600), handOver(path)); err != nil {
			return err
		}
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	c.Port = listener.Addr().(*net.TCPAddr).Port
	return listener.Close()
}

func handOver(path string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	return os.Chown(path, nobody, nobody)
}

// command's process id is the program's own, since setpriv does not fork.
func (c *Cluster) command(program string, args ...string) *exec.Cmd {
	argv := append([]string{filepath.Join(c.bin, program), "-D", c.dir}, args...)
	if id := strconv.Itoa(nobody); os.Geteuid() == 0 {
		argv = append([]string{"setpriv", "--reuid", id, "--regid", id, "--clear-groups"}, argv...)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = c.dir, []string{"LC_ALL=C"}
	return cmd
}

// Start returns once the server answers. After a Kill it may take several
// tries, as the server refuses to start while any of its old children lives.
func (c *Cluster) Start() (err error) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if !c.running() {
			// Only processes are killed, never the machine, so fsync would add nothing.
			server := c.command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(c.Port), "-k", "", "-c", "ssl=on", "-c", "fsync=off")
			if err := server.Start(); err != nil {
				return err
			}
			exited := make(chan struct{})
			c.server, c.exited = server, exited
			go func() { _ = server.Wait(); close(exited) }()
		}
		if err = c.Exec("postgres", "SELECT 1"); err == nil {
			return nil
		}
	}
	return fmt.Errorf("PostgreSQL did not start: %w", err)
}

func (c *Cluster) running() bool {
	select {
	case <-c.exited:
		return false
	default:
		return c.server != nil
	}
}

func (c *Cluster) signal(signal os.Signal) {
	if c.running() && c.server.Process.Signal(signal) == nil {
		<-c.exited
	}
}

// Kill ends the server as a crash would.
func (c *Cluster) Kill() { c.signal(os.Kill) }

// Remove stops the server and deletes its data.
func (c *Cluster) Remove() {
	c.signal(os.Interrupt)
	_ = os.RemoveAll(c.dir)
}

// Certificate is the file of the server's certificate, which is for 127.0.0.1 alone.
func (c *Cluster) Certificate() string { return filepath.Join(c.dir, "server.crt") }

// URL is a database's address for admin, without TLS.
func (c *Cluster) URL(database string) string {
	return fmt.Sprintf("postgres://admin@127.0.0.1:%d/%s?sslmode=disable", c.Port, database)
}

// Exec runs statements as admin, each in its own transaction.
func (c *Cluster) Exec(database string, statements ...string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, c.URL(database))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return fmt.Errorf("%s: %w", statement, err)
		}
	}
	return nil
}
