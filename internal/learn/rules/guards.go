package rules

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"rlhf/internal/english/compile"
	"rlhf/internal/guard"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
)

// compiled returns a guard only if every word of the rule was understood.
func (b *Book) compiled(p *passage) *lesson.Guard {
	if !p.IsRule || p.source.OnRequest {
		return nil
	}
	g := compile.Guard(compile.Input{Text: redact.Text(p.Wording)})
	if g == nil || g.State != lesson.GuardOn {
		return nil
	}
	if folder := p.source.Folder; folder != "." {
		g.Within = fromFolder(folder, g.Within, true)
		for i, check := range g.Checks {
			g.Checks[i].Paths, g.Checks[i].Except = fromFolder(folder, check.Paths, false), fromFolder(folder, check.Except, false)
			if check.Needs != nil {
				check.Needs.Paths = fromFolder(folder, check.Needs.Paths, false)
			}
		}
	}
	g, _ = b.proven(*g, p.source) // one that fails is left to a model
	return g
}

// fromFolder spells from the project's top the paths that a nested file gives from its own folder.
func fromFolder(folder string, patterns []string, allAnchored bool) (spelled []string) {
	for _, pattern := range patterns {
		bare := strings.TrimPrefix(pattern, "!")
		anchored := allAnchored || strings.Contains(strings.TrimSuffix(bare, "/"), "/") && !strings.HasPrefix(bare, "**/")
		if name := strings.TrimPrefix(bare, "/"); anchored && !strings.HasPrefix(name, folder+"/") {
			pattern = strings.TrimSuffix(pattern, bare) + folder + "/" + name
		}
		spelled = append(spelled, pattern)
	}
	return spelled
}

// proven limits a guard to where its file holds, and tries it on its examples.
func (b *Book) proven(g lesson.Guard, source *rulesfile.Source) (_ *lesson.Guard, err error) {
	limits := source.Within
	if slices.ContainsFunc(g.Checks, func(c lesson.Check) bool { return !onFiles(c) }) {
		// A command runs in a folder, and would never be within *.ts.
		limits = foldersOf(limits)
		for i, check := range g.Checks {
			if check.Kind == lesson.ContentCheck && len(check.Paths) == 0 {
				g.Checks[i].Paths = source.Within
			}
		}
	}
	if g.Within, err = guard.Folders(narrowed(limits, g.Within)); err != nil {
		return nil, err
	}
	if g, err = guard.Normalise(g); err != nil {
		return nil, err
	}
	top := b.mem.Project.Checkout()
	// A file that is about one folder gives its commands as they are run there.
	if folders := foldersOf(g.Within); len(folders) > 0 {
		for i, e := range g.Stops {
			if _, stopped := guard.Try(g, e, top); !stopped && e.Command != "" && !strings.HasPrefix(e.Command, "cd ") {
				g.Stops[i].Command = "cd " + folders[0] + " && " + e.Command
			}
		}
	}
	if failures := guard.Prove(g, top); len(failures) > 0 {
		return nil, errors.New(string(failures[0]))
	}
	return &g, nil
}

func onFiles(c lesson.Check) bool { return c.Kind == lesson.PathCheck || c.Kind == lesson.ContentCheck }

// foldersOf returns the folders that hold all that some patterns match, or none for the whole project.
func foldersOf(patterns []string) (folders []string) {
	for _, pattern := range patterns {
		if pattern = strings.TrimSuffix(pattern, "/"); strings.HasPrefix(pattern, "!") {
			continue
		}
		if strings.ContainsAny(pattern, "*?[{") {
			pattern, _ = doublestar.SplitPattern(pattern)
		}
		if pattern == "." {
			return nil
		}
		folders = lesson.Joined(folders, []string{pattern})
	}
	return folders
}

// narrowed keeps a rule's own folders where they lie inside its file's, and its exceptions.
func narrowed(file, own []string) []string {
	var inside, except []string
	outer := foldersOf(file)
	for _, folder := range own {
		if strings.HasPrefix(folder, "!") {
			except = append(except, folder)
		} else if len(outer) == 0 || slices.ContainsFunc(outer, func(o string) bool { return strings.HasPrefix(path.Clean(folder), o+"/") }) {
			inside = append(inside, folder)
		}
	}
	if len(inside) == 0 {
		inside = file
	}
	return slices.Concat(inside, except)
}
