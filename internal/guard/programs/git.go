package programs

import (
	"slices"
	"strings"
)

// IsPush reports whether the invocation is git push.
func (inv *Invocation) IsPush() bool { return inv.Program == "git" && inv.Sub() == "push" }

// PushTargets returns the branches that a push writes to. HEAD stands for the one checked out.
func (inv *Invocation) PushTargets() []string {
	targets := slices.Clone(inv.Operands[min(2, len(inv.Operands)):])
	if len(targets) == 0 && !inv.Has("--tags", "--delete") {
		return []string{"HEAD"}
	}
	if at := slices.Index(targets, "@"); at >= 0 {
		targets[at] = "HEAD"
	}
	return targets
}

// Message returns the text that the invocation gives a commit or a pull
// request, and the file from which it reads more.
func (inv *Invocation) Message() (paragraphs []string, file string) {
	switch inv.Program + " " + inv.Sub() {
	case "git commit", "git merge":
		paragraphs = inv.Values("--message")
		for _, trailer := range inv.Values("--trailer") {
			if at := strings.IndexAny(trailer, ":="); at > 0 {
				trailer = trailer[:at] + ": " + strings.TrimSpace(trailer[at+1:])
			}
			paragraphs = append(paragraphs, trailer)
		}
		if inv.Has("--signoff") {
			paragraphs = append(paragraphs, "Signed-off-by: ")
		}
		return paragraphs, inv.Value("--file")
	case "gh pr create", "gh pr edit", "gh pr merge", "glab mr create", "glab mr update", "glab mr merge":
		for _, flag := range []string{"--title", "--subject", "--body", "--description", "--message", "--squash-message"} {
			paragraphs = append(paragraphs, inv.Values(flag)...)
		}
		return paragraphs, inv.Value("--body-file")
	}
	return nil, ""
}

// IsGlobalGitFlag reports whether git itself takes the flag, before any subcommand.
func IsGlobalGitFlag(flag string) bool {
	spelling, _, _ := strings.Cut(flag, "=")
	return Among(spelling, "-C -c --git-dir --work-tree --namespace --no-pager")
}
