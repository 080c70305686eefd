package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
)

const (
	allowWhat  = "permission for rlhf's tools"
	allowCheck = "permissions"
)

// AllowTools lets the host call rlhf's MCP tools without a prompt, or makes it
// ask again. Like the server itself, it never fails a set-up.
func (in Installer) AllowTools(scope Scope, allow bool) []Change {
	if !in.canAllow() {
		return nil
	}
	set := in.trustServer
	if in.Host.Setup().Allow.List != nil {
		set = in.listRule
	}
	action, path, err := set(scope, allow)
	if err != nil {
		return skip(allowWhat, err, path)
	}
	if action == "" {
		return nil
	}
	changes := []Change{{action, allowWhat, path}}
	if action == added {
		// The rule may be the first thing in a project's file.
		excludes, _ := in.addExcludes(scope)
		changes = append(changes, excludes...)
	}
	return changes
}

func (in Installer) canAllow() bool {
	how := in.Host.Setup().Allow
	return how.List != nil || how.Key != ""
}

// removeRule is the step of uninstall. What is in the server's entry goes with that.
func (in Installer) removeRule(scope Scope) ([]Change, error) {
	if in.Host.Setup().Allow.List == nil {
		return nil, nil
	}
	return in.AllowTools(scope, false), nil
}

func findRule(list jsonedit.Node, rules ...string) (jsonedit.Node, bool) {
	children := list.Children()
	if i := slices.IndexFunc(children, func(n jsonedit.Node) bool {
		return slices.Contains(rules, n.Text()) || n.IsObject() && slices.ContainsFunc(rules, n.Equals)
	}); i >= 0 && list.IsArray() {
		return children[i], true
	}
	return jsonedit.Node{}, false
}

// ruleList loads the list that init adds its rule to.
func (in Installer) ruleList(scope Scope) (list nested, path string, err error) {
	how, path := in.Host.Setup().Allow, in.settingsPaths(scope)[0]
	if how.File != "" {
		path = filepath.Join(in.UserFolder, how.File)
	}
	list, err = loadNested(path, in.withProject(how.List))
	return list, path, err
}

// listRule serves a host that keeps a list of what is allowed.
func (in Installer) listRule(scope Scope, allow bool) (action, path string, err error) {
	how := in.Host.Setup().Allow
	list, path, err := in.ruleList(scope)
	if err != nil {
		return "", path, err
	}
	rule, listed := findRule(list.container(), cmp.Or(how.Entry, how.Rule))
	switch {
	case listed && allow:
		return kept, path, nil
	case listed:
		return removed, path, in.saveWithout(list, rule)
	case !allow:
		return "", path, nil
	}
	before, err := list.reach([]string{})
	if err != nil {
		return "", path, err
	}
	if !list.container().IsArray() {
		return "", path, fmt.Errorf("%q is not a list", strings.Join(how.List, "."))
	}
	var entry any = how.Rule
	if how.Entry != "" {
		entry = json.RawMessage(how.Entry)
	}
	if err := list.container().Append(entry); err != nil {
		return "", path, err
	}
	return added, path, in.saveAdded(list, before)
}

// trustServer serves a host that takes the permission from the server's entry.
func (in Installer) trustServer(scope Scope, allow bool) (action, path string, err error) {
	entry, heldIn, err := in.serverInUse(scope)
	switch {
	case heldIn != scope && entry.exists && entry.allowed != allow:
		return "", entry.path, fmt.Errorf("this entry serves every project; run `rlhf init --user --allow-tools=%t`", allow)
	case err != nil || !entry.exists || !entry.allowed && !allow:
		return "", entry.path, err
	case entry.allowed && allow:
		return kept, entry.path, nil
	case in.belongsToTeam(scope, entry.path):
		return "", entry.path, errors.New("the file is committed, so this would hold for your colleagues too")
	case !entry.plain:
		return "", entry.path, errors.New("init did not write this entry; change it by hand")
	case allow:
		return added, entry.path, entry.file.setAllowed(true)
	}
	return removed, entry.path, entry.file.setAllowed(false)
}

// permission says how the host treats rlhf's tools in this project, and which
// file says so. overruled marks a rule of the user's own against them.
func (in Installer) permission() (allowed, overruled bool, path string) {
	how := in.Host.Setup().Allow
	if how.List == nil {
		for _, scope := range []Scope{ProjectScope, UserScope} {
			if entry, _ := in.findServer(scope); entry.exists {
				return entry.allowed, false, entry.path
			}
		}
		return false, false, ""
	}
	if how.File != "" {
		list, path, err := in.ruleList(ProjectScope)
		if err == nil {
			_, allowed = findRule(list.container(), cmp.Or(how.Entry, how.Rule))
		}
		return allowed, false, path
	}
	files, _ := in.loadAll()
	return permissionByRules(files, how)
}

func permissionByRules(files []*settings, how host.Allowance) (allowed, overruled bool, path string) {
	for _, s := range files {
		list, rules := nested{s, how.List}, append([]string{how.Rule}, how.Alike...)
		for _, name := range how.Overruling {
			if _, found := findRule(list.at(len(how.List)-1).Get(name), rules...); found {
				return false, true, s.path
			}
		}
		if _, found := findRule(list.container(), rules...); found {
			allowed, path = true, s.path
		}
	}
	return allowed, false, path
}

// AsksForTools reports whether the host prompts for rlhf's tools, and
// AllowTools would end that.
func (in Installer) AsksForTools(scope Scope) bool {
	allowed, overruled, _ := in.permission()
	entry, _ := in.findServer(scope)
	return in.canAllow() && !allowed && !overruled && (entry.plain || in.Host.Setup().Allow.List != nil)
}

// checkPermission only informs: being asked is a fair choice.
func (in Installer) checkPermission() []Check {
	if !in.canAllow() {
		return nil
	}
	return in.describePermission(in.permission())
}

func (in Installer) describePermission(allowed, overruled bool, path string) []Check {
	title, flags := in.Host.Setup().Title, "--allow-tools"
	if in.Host.Setup().Allow.List == nil && path != "" && in.scopeOf(path) == UserScope {
		flags = "--user " + flags
	}
	detail := title + " asks before the agent saves a lesson; `rlhf init " + flags + "` ends that"
	if allowed {
		detail = fmt.Sprintf("%s calls rlhf's tools without asking, by %s", title, path)
	} else if overruled {
		detail = fmt.Sprintf("%s asks about or refuses rlhf's tools, by a rule in %s", title, path)
	}
	return []Check{passed(allowCheck, detail)}
}
