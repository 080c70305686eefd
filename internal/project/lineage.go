package project

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// lineage is what two clones of one repository have in common. It only decides
// what is offered, never what is trusted.
type lineage struct {
	Plain bool `json:"plain,omitempty"`
	// Origin is a hash, since the address may hold a password.
	Origin string `json:"origin,omitempty"`
	// Commit is the first that the clone had checked out.
	Commit string `json:"commit,omitempty"`
}

func (p Project) lineage() lineage {
	dir := p.commonDir()
	if dir == "" {
		return lineage{Plain: true}
	}
	return lineage{Origin: originHash(dir), Commit: firstCheckout(dir)}
}

func originHash(gitDir string) string {
	_, section, _ := strings.Cut(readGitFile(gitDir, "config"), `[remote "origin"]`)
	section, _, _ = strings.Cut(section, "\n[")
	for line := range strings.Lines(section) {
		if key, url, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "url" {
			url = strings.TrimSuffix(strings.TrimRight(strings.TrimSpace(url), "/"), ".git")
			if _, rest, ok := strings.Cut(url, "://"); ok {
				url = rest
			}
			url = strings.Replace(url[strings.LastIndex(url, "@")+1:], ":", "/", 1)
			return fmt.Sprintf("%.16x", sha256.Sum256([]byte(url)))
		}
	}
	return ""
}

func firstCheckout(gitDir string) string {
	file, err := os.Open(filepath.Join(gitDir, "logs", "HEAD"))
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	line, _ := bufio.NewReader(file).ReadString('\n')
	if fields := strings.Fields(line); len(fields) > 1 {
		if _, err := hex.DecodeString(fields[1]); err == nil {
			return fields[1]
		}
	}
	return ""
}

// descendsFrom reports whether this repository has an earlier one's history.
func (p Project) descendsFrom(earlier lineage) bool {
	if earlier.Commit == "" || p.commonDir() == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, err := Git(ctx, p.Root, "merge-base", "--is-ancestor", earlier.Commit, "HEAD")
	return err == nil
}
