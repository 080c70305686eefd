package share

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"rlhf/internal/legacy/oldfile"
	"rlhf/internal/share/team"
	"rlhf/internal/store"
)

// OfferTracked offers what came with the repository, other than the team folder.
func (s *Sharer) OfferTracked(ctx context.Context) error {
	settingsErr := s.offerWhenChanged(ctx, SettingsFile, s.trust.settings, func() ([]team.Shared, error) {
		if s.trust.settings == "" {
			return nil, nil
		}
		text := fmt.Sprintf("The settings in %s (SHA-256 %s)", SettingsFile, s.trust.settings)
		return []team.Shared{{ID: "settings", Text: text}}, nil
	})
	files := s.trackedSources()
	var paths []string
	for _, file := range files {
		paths = append(paths, file.From)
	}
	return errors.Join(settingsErr, s.offerWhenChanged(ctx, StoreFolder, store.FileStamp(paths...), func() ([]team.Shared, error) {
		return s.lessonsIn(ctx, files)
	}))
}

func (s *Sharer) trackedSources() (sources []Source) {
	add := func(name string) { sources = append(sources, Source{filepath.Join(s.mem.Project.Root, name), name}) }
	if s.trust.displaced {
		for _, name := range LessonSources {
			add(StoreFolder + "/" + name)
		}
	}
	for _, name := range oldfile.OtherLogs {
		if s.trust.tracked.Has(name) {
			add(name)
		}
	}
	return sources
}

// Source is a file or folder of a foreign store, and its place in a project.
type Source struct{ From, To string }

func (s *Sharer) lessonsIn(ctx context.Context, sources []Source) (offered []team.Shared, _ error) {
	lessons, err := s.readForeign(ctx, sources)
	if err != nil {
		return nil, fmt.Errorf("read the committed %s (`rlhf team list` has more time for it): %w", StoreFolder, err)
	}
	for _, l := range lessons {
		if shared, err := team.From(l).Checked(); err == nil {
			offered = append(offered, shared)
		}
	}
	return offered, nil
}
