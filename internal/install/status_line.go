package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"rlhf/internal/install/jsonedit"
)

const (
	statusLineWhat     = "status line"
	statusLineArgument = " statusline"
)

// statusLineFile is a settings file, with the status line that it may hold.
type statusLineFile struct {
	nested
	entry jsonedit.Node
}

func (in Installer) loadStatusLine(path string) (statusLineFile, error) {
	key := in.Host.Setup().StatusLine.Key
	file, err := loadNested(path, nil)
	if err != nil {
		return statusLineFile{}, err
	}
	file.part = key
	return statusLineFile{file, file.container().Get(key)}, nil
}

func (f statusLineFile) command() string { return f.entry.Get("command").Text() }

// statusLinePaths returns a scope's files; init writes the first.
func (in Installer) statusLinePaths(scope Scope) (paths []string) {
	where := in.Host.Setup().StatusLine
	if scope == UserScope {
		for _, name := range where.UserFiles {
			paths = append(paths, filepath.Join(in.UserFolder, name))
		}
		return paths
	}
	for _, dir := range []string{in.folder(scope), filepath.Join(in.Project.Worktree, in.Host.Setup().Folder)} {
		for _, name := range where.ProjectFiles {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

func (in Installer) statusLineCommand() string {
	if isWindowsPath(in.Binary) {
		return portableWord(strings.ReplaceAll(in.Binary, `\`, "/")) + statusLineArgument
	}
	return shellWord(in.Binary) + statusLineArgument
}

// wroteStatusLine recognises init's own command, wherever the binary was then.
// One that a person has added to is theirs.
func (in Installer) wroteStatusLine(command string) bool {
	word, found := strings.CutSuffix(command, statusLineArgument)
	var programs []string
	for each, err := range syntax.NewParser().WordsSeq(strings.NewReader(word)) {
		if err != nil {
			return false
		}
		programs = append(programs, literal(each.Parts, false))
	}
	return command == in.statusLineCommand() ||
		found && len(programs) == 1 && isOurName(programs[0]) && (strings.HasPrefix(programs[0], "/") || isWindowsPath(programs[0]))
}

// statusLineInUse returns the one that the host shows in a scope, if there is
// one. A project's would hide the user's, so that counts too.
func (in Installer) statusLineInUse(scope Scope) (statusLineFile, bool, error) {
	for _, path := range slices.Concat(in.statusLinePaths(scope), in.statusLinePaths(UserScope)) {
		if file, err := in.loadStatusLine(path); err != nil || file.entry.Exists() {
			return file, err == nil, err
		}
	}
	return statusLineFile{}, false, nil
}

// LacksStatusLine reports whether ShowStatusLine would add one.
func (in Installer) LacksStatusLine(scope Scope) bool {
	_, found, err := in.statusLineInUse(scope)
	return len(in.statusLinePaths(scope)) > 0 && !found && err == nil
}

// ShowStatusLine gives the host rlhf's status line, unless it has one, or takes
// that away again. It never fails a set-up.
func (in Installer) ShowStatusLine(scope Scope, show bool) []Change {
	paths := in.statusLinePaths(scope)
	if len(paths) == 0 {
		if everywhere := in.statusLinePaths(UserScope); show && len(everywhere) > 0 {
			return skip(statusLineWhat, in.Host.Setup().Title+" has one for all projects; run `rlhf init --user --status-line`", everywhere[0])
		}
		return nil
	}
	set := in.removeStatusLine
	if show {
		set = in.addStatusLine
	}
	changes, err := set(scope)
	if err != nil {
		return skip(statusLineWhat, err, paths[0])
	}
	return changes
}

func (in Installer) addStatusLine(scope Scope) ([]Change, error) {
	file, found, err := in.statusLineInUse(scope)
	switch {
	case err != nil:
		return nil, err
	case found && (in.wroteStatusLine(file.command()) || strings.Contains(file.command(), "rlhf"+statusLineArgument)):
		return []Change{{kept, statusLineWhat, file.path}}, nil
	case found:
		advice := fmt.Sprintf("you have your own; to add rlhf's, have its script pipe its input to `%s`", in.statusLineCommand())
		return skip(statusLineWhat, advice, file.path), nil
	}
	if file, err = in.loadStatusLine(in.statusLinePaths(scope)[0]); err != nil {
		return nil, err
	}
	before, err := file.reach(nil)
	if err == nil {
		err = file.container().Add(file.part, struct {
			Type    string `json:"type"`
			Command string `json:"command"`
		}{"command", in.statusLineCommand()})
	}
	if err == nil {
		err = in.saveAdded(file.nested, before)
	}
	if err != nil {
		return nil, err
	}
	// It may be the first thing in a project's file.
	excludes, _ := in.addExcludes(scope)
	return append([]Change{{added, statusLineWhat, file.path}}, excludes...), nil
}

// ownStatusLine finds the one that init wrote in a scope. A file that does not parse holds none.
func (in Installer) ownStatusLine(scope Scope) (statusLineFile, bool) {
	paths := in.statusLinePaths(scope)
	if len(paths) == 0 {
		return statusLineFile{}, false
	}
	file, err := in.loadStatusLine(paths[0])
	return file, err == nil && in.wroteStatusLine(file.command())
}

// mendStatusLine is the step of init, which follows a binary that has moved.
func (in Installer) mendStatusLine(scope Scope) ([]Change, error) {
	file, found := in.ownStatusLine(scope)
	if !found || file.command() == in.statusLineCommand() {
		return nil, nil
	}
	file.entry.Get("command").SetText(in.statusLineCommand())
	return ifDone(file.save(file.doc.String()), Change{updated, statusLineWhat, file.path})
}

func (in Installer) removeStatusLine(scope Scope) ([]Change, error) {
	file, found := in.ownStatusLine(scope)
	if !found {
		return nil, nil
	}
	return ifDone(in.saveWithout(file.nested, file.entry), Change{removed, statusLineWhat, file.path})
}
