package reponame

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"rlhf/internal/disk"
)

// sshHostName returns the HostName that ~/.ssh/config gives a host, or "".
// Asking ssh itself would run the commands of Match blocks, and look names up.
func sshHostName(host string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return hostNameIn(home, "config", host, 0)
}

func hostNameIn(home, pattern, host string, depth int) string {
	const maxDepth = 4
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		pattern = filepath.Join(home, rest)
	} else if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(home, ".ssh", pattern)
	}
	files, _ := filepath.Glob(pattern) // a bad pattern names no file
	for _, file := range files {
		text, _ := disk.ReadText(file, 1<<20)
		applies := true
		for line := range strings.Lines(string(text)) {
			fields := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n=\"", r) })
			if len(fields) < 2 {
				continue
			}
			switch keyword := strings.ToLower(fields[0]); {
			case keyword == "host", keyword == "match":
				applies = keyword == "host" && matchesHost(fields[1:], host)
			case applies && keyword == "hostname":
				return strings.ToLower(strings.ReplaceAll(fields[1], "%h", host))
			case applies && keyword == "include" && depth < maxDepth:
				for _, included := range fields[1:] {
					if name := hostNameIn(home, included, host, depth+1); name != "" {
						return name
					}
				}
			}
		}
	}
	return ""
}

func matchesHost(patterns []string, host string) (matches bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(strings.ToLower(pattern), "!")
		if ok, _ := path.Match(pattern, host); ok && negated {
			return false
		} else if ok {
			matches = true
		}
	}
	return matches
}
