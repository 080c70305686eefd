package model

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"rlhf/internal/embed"
	"rlhf/internal/embed/model/files"
)

// Pulled describes the model that Pull chose.
type Pulled struct {
	Name     string `json:"name"`
	Dir      string `json:"path"`
	Revision string `json:"revision,omitempty"`
	// Changed is false if this model was already chosen and sound.
	Changed bool `json:"changed"`
}

// Puller does the parts of a pull that reach the outside. Hooks open models, and
// must not import the code that downloads one.
type Puller interface {
	// Step announces work that may take a while.
	Step(what string)
	// Fetch puts a hub repository's files in dir, reusing those in previous.
	Fetch(ctx context.Context, repo string, wanted []files.File, dir, previous string) (files.Snapshot, error)
}

// Pull makes a model the chosen one, after fetching and preparing whatever of
// it is missing or damaged. It takes a short name, a hub name or a folder.
func Pull(ctx context.Context, from string, puller Puller) (Pulled, error) {
	src, err := parseSource(from)
	if err != nil {
		return Pulled{}, err
	}
	models, err := modelsDir()
	if err != nil {
		return Pulled{}, err
	}
	lock, err := lockModels(ctx, models, puller)
	if err != nil {
		return Pulled{}, err
	}
	defer lock.Close()
	p := pull{source: src, dir: filepath.Join(models, src.home()), staging: filepath.Join(models, ".staging"), puller: puller}
	defer os.RemoveAll(p.staging)
	changed, err := p.update(ctx)
	if err != nil {
		return Pulled{}, fmt.Errorf("pull %s: %w", src.Name, err)
	}
	if chosen, _ := chosenDir(); chosen != p.dir {
		changed, err = true, atomic.WriteFile(filepath.Join(models, chosenFile), strings.NewReader(src.home()+"\n"))
	}
	return Pulled{Name: src.Name, Dir: p.dir, Revision: readManifest(p.dir).Revision, Changed: changed}, err
}

func lockModels(ctx context.Context, models string, puller Puller) (*flock.Flock, error) {
	if err := os.MkdirAll(models, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(models, ".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		puller.Step("waiting for another `rlhf model pull`")
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	return lock, err
}

// pull builds a model in staging, and then moves it to dir.
type pull struct {
	source
	dir, staging string
	puller       Puller
}

func (p pull) update(ctx context.Context) (changed bool, err error) {
	// A pull that was killed leaves its staging folder.
	if err := os.RemoveAll(p.staging); err != nil {
		return false, err
	}
	snapshot := readManifest(p.dir).Snapshot
	intact := snapshot.Matches(p.dir) && !p.folderDiffersFrom(snapshot)
	switch {
	case intact && soundAt(p.dir):
		return false, nil
	case intact:
		err = snapshot.Copy(p.dir, p.staging)
	default:
		snapshot, err = p.fetch(ctx)
	}
	if err != nil {
		return false, err
	}
	p.puller.Step("preparing " + p.Name)
	if err := embed.Prepare(p.staging, p.Name, filepath.Join(p.staging, embed.PreparedFile)); err != nil {
		return false, err
	}
	return true, p.finish(snapshot)
}

func (p pull) folderDiffersFrom(snapshot files.Snapshot) bool {
	if p.Folder == "" {
		return false
	}
	now, err := files.Describe(p.Folder, modelFiles)
	return err != nil || !maps.Equal(now.Files, snapshot.Files)
}

func (p pull) fetch(ctx context.Context) (files.Snapshot, error) {
	if p.Folder != "" {
		snapshot, err := files.Describe(p.Folder, modelFiles)
		if err != nil {
			return snapshot, fmt.Errorf("%w; a model's folder holds config.json, %s, and vocab.txt or tokenizer.json", err, weightsFile)
		}
		return snapshot, snapshot.Copy(p.Folder, p.staging)
	}
	p.puller.Step("fetching " + p.Name)
	return p.puller.Fetch(ctx, p.Name, modelFiles, p.staging, p.dir)
}

// finish can be cut at any point. Searches need only the prepared form, which
// one rename replaces, and the next pull finds files that defy the manifest.
func (p pull) finish(snapshot files.Snapshot) error {
	for _, file := range modelFiles {
		if err := p.move(file.Name); err != nil {
			return err
		}
	}
	if err := p.move(embed.PreparedFile); err != nil {
		return err
	}
	data, err := json.MarshalIndent(manifest{p.source, snapshot}, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(filepath.Join(p.dir, manifestFile), bytes.NewReader(append(data, '\n')))
}

// move removes an earlier revision's file if this one has none.
func (p pull) move(name string) error {
	target := filepath.Join(p.dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return err
	}
	err := os.Rename(filepath.Join(p.staging, name), target)
	if errors.Is(err, fs.ErrNotExist) {
		return os.RemoveAll(target)
	}
	return err
}
