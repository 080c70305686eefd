package codex

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
)

// resultPatience allows for the task that writes the rollout beside the hook.
const resultPatience = 500 * time.Millisecond

// addResult fills in what no payload carries: how a command ended, and where it
// ran. One without a record, as when the sandbox stopped it, is no success.
func addResult(event *host.Event) {
	item := execution(event.Transcript, event.CallID)
	code := item.Get("exit_code")
	event.Failed, event.ExitCode = code.Raw != "0", max(int(code.Int()), 0)
	if dir := localPath(item.Get("cwd").Str); filepath.IsAbs(dir) {
		event.Call.Dir = dir
	}
}

// execution returns the rollout's record of a command that has ended, if any.
func execution(transcript, callID string) gjson.Result {
	if info, err := os.Stat(transcript); err != nil || !info.Mode().IsRegular() || callID == "" {
		return gjson.Result{}
	}
	for deadline := time.Now().Add(resultPatience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		for line := range tail(transcript, callID) {
			if item := line.Get("payload.item"); item.Get("id").Str == callID && item.Get("exit_code").Exists() {
				return item
			}
		}
	}
	return gjson.Result{}
}

// localPath reads a file URL. Any other text is taken for a path already.
func localPath(location string) string {
	escaped, isURL := strings.CutPrefix(location, "file:///")
	if !isURL {
		return location
	}
	// net/url would do this, and make every hook wait for the network packages.
	pieces := strings.Split(escaped, "%")
	path := pieces[0]
	for _, piece := range pieces[1:] {
		char, err := hex.DecodeString(piece[:min(2, len(piece))])
		if err != nil || len(char) == 0 {
			return location
		}
		path += string(char) + piece[2:]
	}
	if filepath.VolumeName(path) == "" {
		path = "/" + path
	}
	return filepath.FromSlash(path)
}
