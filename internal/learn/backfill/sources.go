package backfill

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"rlhf/internal/host"
	"rlhf/internal/host/hosts"
	"rlhf/internal/host/specstory"
	"rlhf/internal/project"
	"rlhf/internal/words"
)

// source is a file that records one session.
type source struct {
	path     string
	size     int64
	modified time.Time
	// agent wrote the file. It is nil for a SpecStory history.
	agent host.Host
	// anchor is the project of the words that name no folder of their own.
	anchor place
	// start is the folder in which the session began, if it says.
	start string
	// open is set for a session that is no file.
	open func() (io.ReadCloser, error)
}

// sourcesAt passes over what is not a regular file: opening a pipe would block.
func sourcesAt(agent host.Host, paths ...string) (found []source) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			found = append(found, source{path: path, size: info.Size(), modified: info.ModTime(), agent: agent})
		}
	}
	return found
}

// compressedExt ends the name of a rollout that Codex has compressed.
const compressedExt = ".zst"

// read gives use the file's text, and tells advance of the bytes read.
func (s source) read(advance func(int), use func(io.Reader) error) error {
	open := s.open
	if open == nil {
		open = func() (io.ReadCloser, error) { return os.Open(s.path) }
	}
	file, err := open()
	if err != nil {
		return err
	}
	defer file.Close()
	if filepath.Ext(s.path) != compressedExt {
		return use(host.Filed{Reader: words.Decode(meter{file, advance}), Path: s.path})
	}
	plain, err := zstd.NewReader(meter{file, advance}, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return err
	}
	defer plain.Close()
	return use(host.Filed{Reader: words.Decode(plain), Path: s.path})
}

type meter struct {
	file    io.Reader
	advance func(int)
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.file.Read(p)
	m.advance(n)
	return n, err
}

// firstDir returns the folder in which a session began, as the agent reads it.
func (s source) firstDir(agent host.Host) (first string) {
	_ = s.read(func(int) {}, func(text io.Reader) error { // an unreadable file has none
		for first = range agent.Dirs(text) {
			break
		}
		return nil
	})
	return first
}

// transcripts returns those of every agent and project.
func transcripts() (found []source, _ error) {
	for _, agent := range hosts.All() {
		paths, err := agent.Transcripts()
		if err != nil {
			return nil, err
		}
		sessions, err := archived(agent)
		if err != nil {
			return nil, err
		}
		found = slices.Concat(found, sourcesAt(agent, paths...), sessions)
	}
	return found, nil
}

func archived(agent host.Host) (found []source, _ error) {
	archive, ok := agent.(host.Archive)
	if !ok {
		return nil, nil
	}
	sessions, err := archive.Sessions()
	for _, s := range sessions {
		found = append(found, source{path: s.Name, size: s.Size, modified: s.Modified, agent: agent, open: s.Open})
	}
	return found, err
}

// named returns the files at some paths, and below those that are folders.
func named(paths []string) (found []source, _ error) {
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, fmt.Errorf("%w\nname a transcript, a SpecStory history or a folder of them", err)
		}
		files := []string{path}
		if info.IsDir() {
			if files, err = sessionFiles(path); err != nil {
				return nil, err
			}
		}
		for _, s := range sourcesAt(nil, files...) {
			if !isMarkdown(s.path) {
				agents := hosts.All()
				writer := slices.IndexFunc(agents, func(agent host.Host) bool { return s.firstDir(agent) != "" })
				if writer < 0 && info.IsDir() && filepath.Ext(s.path) == ".json" {
					continue // Most JSON files are no chats.
				}
				s.agent = agents[max(0, writer)]
			}
			found = append(found, s)
		}
	}
	return found, nil
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

func sessionFiles(folder string) (paths []string, _ error) {
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		if isMarkdown(name) || filepath.Ext(name) == ".json" || strings.HasSuffix(strings.TrimSuffix(name, compressedExt), ".jsonl") {
			paths = append(paths, filepath.Join(folder, name))
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", folder, err)
	}
	return paths, nil
}

// histories returns a checkout's SpecStory histories. Those that git tracks
// are only counted: they may have come with a clone, in somebody else's words.
func histories(p project.Project) (own []source, tracked int) {
	folder := filepath.Join(p.Worktree, specstory.Folder)
	names, _ := fs.Glob(os.DirFS(folder), "*.md") // the pattern is valid
	if len(names) > 0 && p.GitDir != "" {
		// Asking for the untracked ones leaves out all behind a link or in a submodule.
		listed, gitErr := project.Git(context.Background(), p.Worktree, "ls-files", "-z", "--others", "--", specstory.Folder)
		untracked := strings.Split(listed, "\x00")
		isForeign := func(path string) bool { return !slices.Contains(untracked, path) }
		if gitErr != nil {
			top, _, _ := strings.Cut(specstory.Folder, "/")
			if inIndex, err := p.TrackedIn(top); err == nil {
				isForeign = inIndex.Has
			}
		}
		tracked = len(names)
		names = slices.DeleteFunc(names, func(name string) bool { return isForeign(specstory.Folder + "/" + name) })
		tracked -= len(names)
	}
	for _, name := range names {
		own = append(own, sourcesAt(nil, filepath.Join(folder, name))...)
	}
	return own, tracked
}

// Waiting counts the sessions that began in a project. It reads only the start
// of each transcript, and so is quick enough to ask before making an offer.
func Waiting(p project.Project) int {
	own, _ := histories(p)
	all, _ := transcripts() // what cannot be listed cannot be offered
	count, known := len(own), places{}
	for _, s := range all {
		if dir := s.firstDir(s.agent); dir != "" && known.of(dir, place{Project: p}).Root == p.Root {
			count++
		}
	}
	return count
}
