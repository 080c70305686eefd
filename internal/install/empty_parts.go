package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/install/jsonedit"
)

// emptyParts maps each part of a settings file that was there but empty before
// init to the white space in it. Nothing else tells uninstall a "hooks": {}
// that the user wrote from one that init made. It holds none of the settings,
// which may be secret.
type emptyParts map[string]string

const (
	fileKey  = "file"
	rootKey  = "/"
	hooksKey = "/hooks"
	// versionKey is noted if the file stated its version before init.
	versionKey = "version"
)

func eventKey(event string) string { return hooksKey + "/" + event }

func findEmptyParts(s *settings) emptyParts {
	found := emptyParts{}
	if !s.exists {
		return found
	}
	if strings.TrimSpace(s.text) == "" {
		return emptyParts{fileKey: s.text}
	}
	if s.doc.Root().Get(versionKey).Exists() {
		found[versionKey] = "stated"
	}
	parts := map[string]jsonedit.Node{rootKey: s.doc.Root(), hooksKey: s.hooks()}
	for _, event := range s.hooks().Keys() {
		parts[eventKey(event)] = s.hooks().Get(event)
	}
	for key, node := range parts {
		if space, ok := node.EmptySpace(); ok {
			found[key] = space
		}
	}
	return found
}

// restore reports whether a container stays: it has contents, or it was empty
// before init and is now as it was.
func (h emptyParts) restore(key string, container jsonedit.Node) bool {
	if _, empty := container.EmptySpace(); !empty {
		return true
	}
	space, ok := h[key]
	container.SetEmptySpace(space)
	return ok
}

func (in Installer) emptyPartsPath(s *settings) string {
	sum := sha256.Sum256([]byte(followLinks(s.path) + s.part))
	return filepath.Join(in.DataDir, "installs", fmt.Sprintf("%x.json", sum[:8]))
}

// loadEmptyParts treats a lost record as empty, which costs only empty brackets.
func (in Installer) loadEmptyParts(s *settings) emptyParts {
	var found emptyParts
	if data, err := os.ReadFile(in.emptyPartsPath(s)); err != nil || json.Unmarshal(data, &found) != nil {
		return nil
	}
	return found
}

// saveEmptyParts is best effort, for the same reason.
func (in Installer) saveEmptyParts(s *settings, h emptyParts) {
	path := in.emptyPartsPath(s)
	if len(h) == 0 {
		_ = removeUpTo(path, in.DataDir)
		return
	}
	if data, err := json.Marshal(h); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = os.WriteFile(path, data, 0o600)
	}
}
