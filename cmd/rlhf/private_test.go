package main

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// cmdPrivateDir sets a variable to the user's folder for the project that the script is in.
func cmdPrivateDir(ts *testscript.TestScript, _ bool, args []string) {
	root, err := filepath.EvalSymlinks(ts.MkAbs("."))
	ts.Check(err)
	sum := sha256.Sum256([]byte(root))
	ts.Setenv(args[0], filepath.Join(ts.Getenv("RLHF_HOME"), "projects", hex.EncodeToString(sum[:8])))
}
