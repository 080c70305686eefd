package install

import (
	"cmp"
	"fmt"
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
)

// settings is one of a host's settings files. Hooks are laid out as
// hooks → event → groups, each with a matcher and its own list of hooks. In a
// flat list, each hook stands for its own group.
type settings struct {
	textFile
	doc *jsonedit.Document
	// part tells apart the places that init edits in one file; empty for hooks.
	part string
	// whole marks a file that is all rlhf's. Its doc is empty.
	whole bool
}

func loadSettings(path string) (*settings, error) {
	file, err := readText(path)
	if err != nil {
		return nil, err
	}
	doc, err := jsonedit.Parse(file.text)
	if err != nil {
		return nil, fmt.Errorf("%s does not parse: %w", path, err)
	}
	return &settings{textFile: file, doc: doc}, nil
}

func (s *settings) hooks() jsonedit.Node { return s.doc.Root().Get("hooks") }

// handler is a hook that calls rlhf.
type handler struct {
	hookCall
	event, matcher string
	group, node    jsonedit.Node
	// groupAt is the group's place in the event, and nodeAt the handler's in the group.
	groupAt, nodeAt int
	// stale marks the handlers of a whole file that another version wrote. Those
	// of a whole file have no nodes.
	stale bool
}

// serves reports whether the handler stands for the registration.
func (h handler) serves(r host.Registration) bool {
	return h.event == r.Event && slices.Contains([]string{r.Matcher, "", "*", ".*"}, h.matcher) || h.isNarrow(r)
}

func (in Installer) handlers(s *settings) []handler {
	if s.whole {
		return in.hookFileHandlers(s)
	}
	var found []handler
	flat := in.Host.Setup().FlatHooks
	for _, event := range s.hooks().Keys() {
		for i, group := range s.hooks().Get(event).Children() {
			nodes := group.Get("hooks").Children()
			if flat {
				nodes = []jsonedit.Node{group}
			}
			for j, node := range nodes {
				if call, ok := findHookCall(node.Get("command").Text(), in.Host.Name(), in.Binary); ok {
					found = append(found, handler{call, event, group.Get("matcher").Text(), group, node, i, j, false})
				}
			}
		}
	}
	return found
}

// ownHandlers returns those in the file that init writes, if it can be read.
func (in Installer) ownHandlers(scope Scope) []handler {
	s, err := in.loadHooks(in.settingsPaths(scope)[0])
	if err != nil {
		return nil
	}
	return in.handlers(s)
}

// serving returns the handlers in files that serve a registration.
func (in Installer) serving(r host.Registration, files ...*settings) []handler {
	var found []handler
	for _, s := range files {
		found = append(found, in.handlers(s)...)
	}
	return slices.DeleteFunc(found, func(h handler) bool { return !h.serves(r) })
}

type groupJSON struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []handlerJSON `json:"hooks"`
}

type handlerJSON struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int64  `json:"timeout"`
}

type flatHandlerJSON struct {
	Command string `json:"command"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int64  `json:"timeout"`
}

// register appends a group. It never inserts one, because a host may tie the
// user's approval of a hook to its position.
func (in Installer) register(s *settings, r host.Registration) error {
	setup := in.Host.Setup()
	if setup.FileVersion != 0 && !s.doc.Root().Get(versionKey).Exists() {
		if err := s.doc.Root().Add(versionKey, setup.FileVersion); err != nil {
			return err
		}
	}
	if !s.hooks().Exists() {
		if err := s.doc.Root().Add("hooks", struct{}{}); err != nil {
			return err
		}
	}
	if !s.hooks().IsObject() {
		return fmt.Errorf(`%s: "hooks" is not an object`, s.path)
	}
	command, timeout := in.command(r.Event), int64(cmp.Or(r.Timeout, setup.Timeout)/setup.TimeoutUnit)
	group := groupJSON{r.Matcher, []handlerJSON{{"command", command, timeout}}}
	var entry any = group
	if setup.FlatHooks {
		entry = flatHandlerJSON{command, r.Matcher, timeout}
	}
	groups := s.hooks().Get(r.Event)
	if !groups.Exists() {
		return s.hooks().Add(r.Event, []any{entry})
	}
	if !groups.IsArray() {
		return fmt.Errorf(`%s: "hooks.%s" is not a list`, s.path, r.Event)
	}
	if done, err := in.fillGap(groups, group); done {
		return err
	}
	return groups.Append(entry)
}

// unregister removes a handler, and each container that this leaves empty
// unless it was empty before init.
func (in Installer) unregister(s *settings, h handler, before emptyParts) {
	if in.leaveGap(s, h) {
		return
	}
	list, groups := h.group.Get("hooks"), s.hooks().Get(h.event)
	flat := in.Host.Setup().FlatHooks
	if !flat {
		list.Remove(h.node)
	}
	if _, empty := list.EmptySpace(); empty || flat {
		groups.Remove(h.group)
	}
	if !before.restore(eventKey(h.event), groups) {
		s.hooks().Remove(groups)
	}
	if !before.restore(hooksKey, s.hooks()) {
		s.doc.Root().Remove(s.hooks())
	}
}
