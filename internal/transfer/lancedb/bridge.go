package lancedb

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"rlhf/internal/words"
)

//go:embed bridge.py
var bridgeSource []byte

// noPackage is the bridge's exit status when it cannot import lancedb.
const noPackage = 3

// findPython returns an absolute path, as the bridge runs in another folder.
func findPython() (string, error) {
	if chosen := os.Getenv("RLHF_PYTHON"); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("RLHF_PYTHON does not name a program: %w\nset it to a Python that has the lancedb package", err)
		}
		return filepath.Abs(path)
	}
	for _, name := range []string{"python3", "python"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("LanceDB needs Python, and none is on the PATH\ninstall Python and its lancedb package, or set RLHF_PYTHON")
}

// runBridge gives the bridge whatever send encodes, and returns what it prints.
func runBridge(ctx context.Context, python string, send func(*json.Encoder) error) ([]byte, error) {
	// Python imports from its script's folder and from PYTHONPATH. A folder of
	// our own and -E keep a cloned project's files from being run as modules.
	// Unlike -I, they leave packages installed with `pip --user` in reach.
	dir, err := os.MkdirTemp("", "rlhf-lancedb-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	script := filepath.Join(dir, "bridge.py")
	if err := os.WriteFile(script, bridgeSource, 0o600); err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, python, "-E", script)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("start Python: %w", err)
	}
	sendErr := send(json.NewEncoder(stdin))
	_ = stdin.Close() // Wait tells whether the bridge got all that it needed.
	// A bridge that dies breaks the pipe, so its own failure is the cause.
	if err := cmd.Wait(); err != nil {
		return nil, bridgeError(python, err, stderr.Bytes())
	}
	return stdout.Bytes(), sendErr
}

func bridgeError(python string, err error, stderr []byte) error {
	messages := strings.TrimSpace(string(words.Decoded(stderr)))
	// A traceback ends with its cause.
	cause := words.OneLine(messages[strings.LastIndexByte(messages, '\n')+1:])
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == noPackage {
		return fmt.Errorf("%s cannot import the lancedb package: %s\nrun `%[1]s -m pip install lancedb`, or set RLHF_PYTHON to a Python that has it", python, cause)
	}
	return fmt.Errorf("LanceDB failed in %s (%w): %s", python, err, cause)
}
