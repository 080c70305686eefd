package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/words"
)

func (in Installer) addHooks(scope Scope) ([]Change, error) {
	own, err := in.loadHooks(in.settingsPaths(scope)[0])
	if err != nil {
		return nil, leftAlone(err)
	}
	// A file that the host cannot read holds no working hook, and Check names it.
	var others []*settings
	if scope == ProjectScope {
		others, _ = in.loadAll(own.path)
		others = slices.DeleteFunc(others, in.ignores)
	}
	if own.whole {
		return in.addHookFile(scope, own, others)
	}
	fresh, before := len(in.handlers(own)) == 0, findEmptyParts(own)
	tally := hookTally{}
	for _, r := range in.Host.Setup().Events {
		if err := in.ensure(own, r, len(in.serving(r, others...)) > 0, tally); err != nil {
			return nil, leftAlone(err)
		}
	}
	if len(tally) == 0 {
		return in.keptHooks(append(others, own)), nil
	}
	if err := in.saveSettings(own); err != nil {
		return nil, err
	}
	if fresh {
		in.saveEmptyParts(own, before)
	}
	return tally.changes(own.path), nil
}

func leftAlone(err error) error {
	return fmt.Errorf("%w\nthe file was left as it is; correct it, then run this command again", err)
}

// ensure leaves one handler for r: in s, unless it is served elsewhere.
func (in Installer) ensure(s *settings, r host.Registration, elsewhere bool, tally hookTally) error {
	for {
		found := in.serving(r, s)
		if len(found) == 0 && !elsewhere {
			tally[added]++
			return in.register(s, r)
		}
		found, total := slices.DeleteFunc(found, func(h handler) bool { return !h.plain }), len(found)
		if len(found) == 0 {
			return nil
		}
		last := found[len(found)-1]
		if total > 1 || elsewhere {
			in.unregister(s, last, in.loadEmptyParts(s))
			tally[removed]++
			continue
		}
		if last.isNarrow(r) && len(last.group.Get("hooks").Children()) > 1 {
			// The matcher is that of a person's hooks too, so ours moves out.
			in.unregister(s, last, in.loadEmptyParts(s))
			tally[updated]++
			return in.register(s, r)
		}
		if in.mend(last, r) {
			tally[updated]++
		}
		return nil
	}
}

func (in Installer) removeHooks(scope Scope) ([]Change, error) {
	own, err := in.loadHooks(in.settingsPaths(scope)[0])
	if err != nil {
		return nil, leftAlone(err)
	}
	if own.whole {
		return in.removeHookFile(scope, own)
	}
	tally := hookTally{}
	before := in.loadEmptyParts(own)
	for {
		found := in.handlers(own)
		i := slices.IndexFunc(found, func(h handler) bool { return h.plain })
		if i < 0 {
			break
		}
		in.unregister(own, found[i], before)
		tally[removed]++
	}
	if tally[removed] > 0 {
		if err := in.saveSettings(own); err != nil {
			return nil, err
		}
		in.saveEmptyParts(own, nil)
	}
	return tally.changes(own.path), nil
}

// saveSettings removes a file that init made once nothing is left in it.
func (in Installer) saveSettings(s *settings) error {
	before := in.loadEmptyParts(s)
	if root := s.doc.Root(); in.Host.Setup().FileVersion != 0 && slices.Equal(root.Keys(), []string{versionKey}) && before[versionKey] == "" {
		root.Remove(root.Get(versionKey))
	}
	if before.restore(rootKey, s.doc.Root()) || strings.TrimSpace(s.doc.String()) != "{}" {
		return s.save(s.doc.String())
	}
	if blank, ok := before[fileKey]; ok {
		return s.save(blank)
	}
	if isLink(s.path) {
		return s.save(s.doc.String())
	}
	return removeUpTo(s.path, filepath.Dir(filepath.Dir(s.path)))
}

// Remaining returns the hooks that still call rlhf in this project: those of
// the other scope, and those that a person wrote.
func (in Installer) Remaining() []Change {
	files, _ := in.loadAll()
	return in.keptHooks(files)
}

// HowToRemove says why the file of one of Remaining still calls rlhf, and what ends that.
func (in Installer) HowToRemove(path string) string {
	s, err := in.loadHooks(path)
	switch {
	case err == nil && in.isEdited(s):
		return "it was kept because it was edited; delete it"
	case err != nil || !in.writes(path) || !slices.ContainsFunc(in.handlers(s), func(h handler) bool { return h.plain }):
		return "init did not write those hooks; take them out of the file"
	case in.scopeOf(path) == UserScope:
		return "run `rlhf uninstall --user`"
	}
	return "run `rlhf uninstall`"
}

func (in Installer) keptHooks(files []*settings) []Change {
	var changes []Change
	for _, s := range files {
		if n := len(in.handlers(s)); n > 0 {
			changes = append(changes, Change{kept, words.Counted(n, "hook"), s.path})
		}
	}
	return changes
}

// hookTally counts the hooks that were added, updated and removed.
type hookTally map[string]int

func (t hookTally) changes(path string) (changes []Change) {
	for _, verb := range []string{added, updated, removed} {
		if t[verb] > 0 {
			changes = append(changes, Change{verb, words.Counted(t[verb], "hook"), path})
		}
	}
	return changes
}
