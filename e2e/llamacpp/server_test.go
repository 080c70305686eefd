// Package llamacpp asks a real OpenAI-compatible server. Its model is tiny, so
// the tests prove the protocol, not the quality of an answer.
package llamacpp

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/testenv"
)

// This is the pin; .ci/run reads it from this line.
const llamacppVersion = "9222"

const apiKey = "test-key"

func TestMain(m *testing.M) {
	defer testenv.Cleanup()
	m.Run()
}

// startServer serves on a free loopback port until the test ends, and returns the URL.
func startServer(t *testing.T) string {
	t.Helper()
	program := filepath.Join(testenv.CacheDir(), "llama.cpp-"+llamacppVersion, "bin", "llama-server")
	model := filepath.Join(testenv.CacheDir(), "models", "chat.gguf")
	for _, path := range []string{program, model} {
		if _, err := os.Stat(path); err != nil {
			testenv.Missing(t, "%v; run `.ci/run install_python install_llamacpp`", err)
		}
	}
	server := exec.CommandContext(t.Context(), program, "--model", model, "--offline", "--host", "127.0.0.1", "--port", "0",
		"--api-key", apiKey, "--ctx-size", "8192", "--parallel", "1", "--threads", "1", "--temp", "0", "--n-predict", "50", "--flash-attn", "on")
	// On a busy machine, threads that wait for each other are many times slower than one.
	server.Env = []string{"HOME=" + t.TempDir(), "MKL_NUM_THREADS=1", "OMP_NUM_THREADS=1"}
	log, err := server.StderrPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // it is killed, so this is an error
	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, url, ready := strings.Cut(lines.Text(), "server is listening on "); ready {
			go func() { _, _ = io.Copy(io.Discard, log) }() // a full pipe would stall it
			return url
		}
		said.WriteString(lines.Text() + "\n")
	}
	t.Fatalf("llama-server did not start:\n%s", &said)
	return ""
}
