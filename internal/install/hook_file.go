package install

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"rlhf/internal/host"
	"rlhf/internal/install/jsonedit"
	"rlhf/internal/words"
)

// writtenKey notes the checksum of the hook file that init wrote, by which a
// later version knows that nobody has edited it. JSON has no room for a seal.
const writtenKey = "written"

// loadHooks reads a file that the host takes hooks from.
func (in Installer) loadHooks(path string) (*settings, error) {
	if in.Host.Setup().HookFile == nil || !in.writes(path) {
		return loadSettings(path)
	}
	file, err := readText(path)
	if err != nil {
		return nil, err
	}
	doc, err := jsonedit.Parse("")
	return &settings{textFile: file, doc: doc, whole: true}, err
}

// alike leaves out what an editor or git changes unasked.
func alike(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(alike(text)))) }

// programIn finds the binary among the strings of a hook file, whatever its language.
func (in Installer) programIn(text string) (program string, ok bool) {
	for _, quoted := range regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`).FindAllString(text, -1) {
		var value string
		if json.Unmarshal([]byte(quoted), &value) != nil {
			continue
		}
		if in.couldHaveWritten(value) {
			return value, true
		}
	}
	return "", false
}

// hookFileHandlers takes a file that calls rlhf to do so on every event.
func (in Installer) hookFileHandlers(s *settings) (found []handler) {
	program, calls := in.programIn(s.text)
	unedited := s.exists && in.loadEmptyParts(s)[writtenKey] == checksum(s.text)
	if !calls && !unedited {
		return nil
	}
	current := slices.ContainsFunc([]string{in.Binary, program}, func(binary string) bool { return alike(s.text) == alike(in.Host.Setup().HookFile(binary)) })
	for _, r := range in.Host.Setup().Events {
		found = append(found, handler{hookCall: hookCall{program, current || unedited}, event: r.Event, matcher: r.Matcher, stale: !current})
	}
	return found
}

// isEdited reports a hook file that has a person's work in it.
func (in Installer) isEdited(s *settings) bool {
	return s.whole && alike(s.text) != "" && !slices.ContainsFunc(in.handlers(s), func(h handler) bool { return h.plain })
}

func (in Installer) addHookFile(scope Scope, own *settings, others []*settings) ([]Change, error) {
	events, text := in.Host.Setup().Events, in.Host.Setup().HookFile(in.Binary)
	change := Change{added, words.Counted(len(events), "hook"), own.path}
	switch {
	case in.isEdited(own):
		return []Change{{kept, "edited hooks", own.path}}, nil
	case !slices.ContainsFunc(events, func(r host.Registration) bool { return len(in.serving(r, others...)) == 0 }):
		doubles, err := in.removeHookFile(scope, own)
		return append(doubles, in.keptHooks(others)...), err
	case alike(own.text) == alike(text):
		change.Verb = kept
	case alike(own.text) != "":
		change.Verb = updated
	}
	if change.Verb != kept {
		if err := own.save(text); err != nil {
			return nil, err
		}
	}
	in.saveEmptyParts(own, emptyParts{writtenKey: checksum(text)})
	return []Change{change}, nil
}

func (in Installer) removeHookFile(scope Scope, own *settings) ([]Change, error) {
	if len(in.handlers(own)) == 0 || in.isEdited(own) {
		return nil, nil
	}
	change := Change{removed, words.Counted(len(in.Host.Setup().Events), "hook"), own.path}
	in.saveEmptyParts(own, nil)
	return ifDone(removeUpTo(own.path, filepath.Dir(in.folder(scope))), change)
}

func (in Installer) checkHookFile(s *settings) []Check {
	if !in.isEdited(s) {
		return nil
	}
	return []Check{{"hooks", Warning, s.path + " was edited, so init leaves it as it is", "if you do not need the edits, delete it and run " + in.initCommand(s.path)}}
}
