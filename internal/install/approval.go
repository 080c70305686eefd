package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
	"rlhf/internal/words"
)

const approvalCheck = "approval"

// checkApprovals only reads: approving is for the user, in the host.
func (in Installer) checkApprovals(files []*settings) []Check {
	var hooks []host.PlacedHook
	for _, s := range files {
		for _, h := range in.handlers(s) {
			hooks = append(hooks, host.PlacedHook{File: in.asHostNames(s.path), Event: h.event, Group: h.groupAt, Index: h.nodeAt, Settings: s.text})
		}
	}
	return in.judgeApprovals(hooks)
}

func (in Installer) judgeApprovals(hooks []host.PlacedHook) []Check {
	approver, ok := in.Host.(host.Approver)
	if !ok || len(hooks) == 0 {
		return nil
	}
	record, err := readText(filepath.Join(in.UserFolder, approver.ApprovalFile()))
	var approvals []host.Approval
	if err == nil {
		approvals, err = approver.Approvals(record.text, hooks)
	}
	if err != nil {
		return []Check{{approvalCheck, Problem, fmt.Sprintf("%s cannot be read: %v", record.path, err), "correct the file"}}
	}
	title := in.Host.Setup().Title
	var checks []Check
	for _, state := range []struct {
		approval host.Approval
		why, fix string
	}{
		{host.Untrusted, "you have not approved yet", approver.HowToApprove()},
		{host.Modified, "changed since you approved them", approver.HowToApprove()},
		{host.Disabled, "are turned off", "turn them on again in " + record.path},
	} {
		var events []string
		for i, approval := range approvals {
			if approval == state.approval {
				events = append(events, hooks[i].Event)
			}
		}
		if len(events) > 0 {
			detail := fmt.Sprintf("%s skips the hooks that %s (%s): %s", title, state.why, state.approval, strings.Join(events, ", "))
			checks = append(checks, Check{approvalCheck, Problem, detail, state.fix})
		}
	}
	if len(checks) == 0 {
		return []Check{passed(approvalCheck, fmt.Sprintf("%s has your approval for %s (%s)", title, words.Counted(len(hooks), "hook"), host.Trusted))}
	}
	return checks
}

// asHostNames follows the host, which resolves the links in a user's folder
// only when a variable names it.
func (in Installer) asHostNames(path string) string {
	if in.Home == in.UserFolder && filepath.Dir(path) == in.UserFolder {
		return filepath.Join(followLinks(in.UserFolder), filepath.Base(path))
	}
	return path
}

// leaveGap empties a handler's place instead of closing it up, where that would
// move another hook and so void its approval. It reports whether it did.
func (in Installer) leaveGap(s *settings, h handler) bool {
	if _, ok := in.Host.(host.Approver); !ok {
		return false
	}
	switch list := h.group.Get("hooks"); {
	case h.nodeAt < len(list.Children())-1:
		h.node.Get("command").SetText("")
	case h.groupAt < len(s.hooks().Get(h.event).Children())-1:
		list.Remove(h.node)
	default:
		return false
	}
	return true
}

// fillGap puts a handler in a place that leaveGap emptied, where it has its old
// approval. It reports whether there was one.
func (in Installer) fillGap(groups jsonedit.Node, wanted groupJSON) (bool, error) {
	if _, ok := in.Host.(host.Approver); !ok {
		return false, nil
	}
	for _, group := range groups.Children() {
		list := group.Get("hooks")
		if group.Get("matcher").Text() != wanted.Matcher || !list.IsArray() {
			continue
		}
		if len(list.Children()) == 0 {
			return true, list.Append(wanted.Hooks[0])
		}
		for _, node := range list.Children() {
			if command := node.Get("command"); command.Exists() && command.Text() == "" {
				command.SetText(wanted.Hooks[0].Command)
				return true, nil
			}
		}
	}
	return false, nil
}
