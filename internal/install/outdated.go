package install

import (
	"fmt"
	"slices"
	"strings"

	"rlhf/internal/host"
)

// isNarrow reports whether the handler has the matcher of an earlier init.
func (h handler) isNarrow(r host.Registration) bool {
	return h.event == r.Event && slices.Contains(r.FormerMatchers, h.matcher)
}

// mend brings a handler of init's up to date, and reports whether it changed.
func (in Installer) mend(h handler, r host.Registration) (changed bool) {
	if changed = h.isNarrow(r); changed {
		h.group.Get("matcher").SetText(r.Matcher)
	}
	// A new command would undo the user's turning it off by the old one.
	if command := h.node.Get("command"); command.Text() != in.command(h.event) && !in.disabledByCommand(h) {
		command.SetText(in.command(h.event))
		return true
	}
	return changed
}

// shortfall says what is wrong with a handler as init once wrote it, if anything.
func (in Installer) shortfall(scope Scope, h handler) string {
	const older = "hooks of an older form, which "
	switch command, blocker := h.node.Get("command").Text(), in.blocker(scope, h.event); {
	case !h.plain:
	case h.stale:
		return older + "another version of rlhf wrote"
	case !h.node.Exists():
	case slices.ContainsFunc(in.Host.Setup().Events, h.isNarrow):
		return older + "miss some of the tools that read files or run commands"
	case command == hookCommand(h.program, in.Host, blocker != ""):
	case blocker != "":
		return "a hook that would block every tool call in " + blocker + " if rlhf were moved or deleted"
	case strings.HasSuffix(command, alwaysSucceed):
	case isWindowsPath(h.program):
		return older + "may not run in PowerShell"
	case in.Host.Setup().BlocksOnShellError:
		return older + "would block every prompt if rlhf were moved or deleted"
	}
	return ""
}

func (in Installer) isOutdated(scope Scope) bool {
	return slices.ContainsFunc(in.ownHandlers(scope), func(h handler) bool { return in.shortfall(scope, h) != "" })
}

// checkOutdated looks only at the files that init writes.
func (in Installer) checkOutdated(s *settings) []Check {
	if !in.writes(s.path) {
		return nil
	}
	for _, h := range in.handlers(s) {
		if why := in.shortfall(in.scopeOf(s.path), h); why != "" {
			fix := "run " + in.initCommand(s.path) + " or `rlhf doctor --fix`"
			if approver, ok := in.Host.(host.Approver); ok {
				fix += "; the changed hooks need a new approval: " + approver.HowToApprove()
			}
			return []Check{{"hooks", Warning, fmt.Sprintf("%s has %s", s.path, why), fix}}
		}
	}
	return nil
}
