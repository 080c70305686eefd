package install

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
)

// checkSwitches finds what keeps the hooks in files, and these others, from running.
func (in Installer) checkSwitches(files []*settings, handlers ...handler) []Check {
	var checks []Check
	if !slices.Contains([]string{"", "0", "false", "no", "off"}, os.Getenv("RLHF_DISABLE")) {
		checks = append(checks, Check{"hooks", Warning, "RLHF_DISABLE is set, which silences the hooks", "unset it"})
	}
	return slices.Concat(checks, in.checkOffSwitch(files), in.checkDisabled(files, handlers))
}

func isThrown(s host.Switch, in jsonedit.Node) bool {
	value := in.At(s.Keys...)
	return s.When && value.IsTrue() || !s.When && value.IsFalse()
}

// checkOffSwitch lets the first of the project's files that has the switch
// decide, then the user's.
func (in Installer) checkOffSwitch(files []*settings) []Check {
	off := in.Host.Setup().OffSwitch
	for _, path := range slices.Concat(in.settingsPaths(ProjectScope), in.settingsPaths(UserScope)) {
		i := slices.IndexFunc(files, func(s *settings) bool { return s.path == path })
		if i < 0 || len(off.Keys) == 0 {
			continue
		}
		switch root := files[i].doc.Root(); {
		case isThrown(off, root):
			return []Check{{"hooks", Problem, path + " turns every hook off", fmt.Sprintf("remove %q from it", strings.Join(off.Keys, "."))}}
		case root.At(off.Keys...).Exists():
			return nil
		}
	}
	return nil
}

func (in Installer) checkDisabled(files []*settings, handlers []handler) (checks []Check) {
	for _, s := range files {
		handlers = append(handlers, in.handlers(s)...)
	}
	for _, s := range files {
		var events, names []string
		for _, h := range handlers {
			if in.disables(s, h) {
				events, names = append(events, h.event), append(names, h.name())
			}
		}
		if len(events) > 0 {
			fix := fmt.Sprintf("remove %q from %q in it", slices.Compact(names), strings.Join(in.Host.Setup().DisabledList, "."))
			checks = append(checks, Check{"hooks", Problem, fmt.Sprintf("%s turns off rlhf's hooks for %s", s.path, strings.Join(events, ", ")), fix})
		}
	}
	return checks
}

// name is what a host's list of disabled hooks calls the handler.
func (h handler) name() string {
	return cmp.Or(h.node.Get("name").Text(), h.node.Get("command").Text())
}

func (in Installer) disables(s *settings, h handler) bool {
	keys := in.Host.Setup().DisabledList
	return len(keys) > 0 && slices.ContainsFunc(s.doc.Root().At(keys...).Children(), func(entry jsonedit.Node) bool { return entry.Text() == h.name() })
}

func (in Installer) disabledByCommand(h handler) bool {
	files, _ := in.loadAll() // Check names a file that does not parse
	return h.node.Get("name").Text() == "" && slices.ContainsFunc(files, func(s *settings) bool { return in.disables(s, h) })
}
