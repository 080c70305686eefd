package enforce

import (
	"path/filepath"

	"rlhf/internal/guard"
	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/host/specstory"
	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/project"
	"rlhf/internal/share"
	"rlhf/internal/share/team"
)

// Tampering says how an action would change what rlhf enforces, if it would.
func (e Enforcer) Tampering(action *guard.Analysis, effectOf guard.EffectOf) (string, bool) {
	protected := guard.Protected{
		Folders:   []string{e.mem.Own.Dir()},
		Histories: []guard.History{{Folder: e.mem.Project.Worktree, Patterns: []string{specstory.Folder + "/*.md"}}},
		Variables: []string{"RLHF_HOME", "HOME", "USERPROFILE", "XDG_DATA_HOME", "LOCALAPPDATA"},
		EffectOf:  effectOf,
	}
	for _, name := range append([]string{team.Folder, share.SettingsFile}, oldfile.OtherLogs...) {
		protected.Folders = append(protected.Folders, filepath.Join(e.mem.Project.Root, name))
	}
	if dir, err := project.UserDir(); err == nil {
		protected.Folders = append(protected.Folders, dir)
	}
	for _, h := range hosts.All() {
		setup := h.Setup()
		protected.Variables = append(protected.Variables, setup.FolderEnv, setup.HomeEnv, setup.ParentEnv)
		protected.AgentVariables = append(protected.AgentVariables, setup.Variables...)
		protected.Plugins = append(protected.Plugins, e.plugin(h, setup)...)
		if setup.HookFile != nil {
			protected.HookFiles = append(protected.HookFiles, e.hookFiles(setup)...)
		}
		if folder, err := host.HistoryFolder(setup); err == nil {
			protected.Histories = append(protected.Histories, guard.History{Folder: folder, Patterns: setup.Transcripts})
		}
	}
	return guard.Tampers(action, protected)
}

// hookFiles returns the files that hold nothing but rlhf's hooks.
func (e Enforcer) hookFiles(setup host.Setup) []string {
	files := []string{filepath.Join(e.mem.Project.Worktree, setup.Folder, setup.ProjectFiles[0])}
	if folder, err := host.UserFolder(setup); err == nil {
		files = append(files, filepath.Join(folder, setup.UserFiles[0]))
	}
	return files
}
