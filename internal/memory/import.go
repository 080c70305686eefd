package memory

import (
	"context"
	"errors"
	"os"

	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/project"
	"rlhf/internal/store"
)

// ImportOptions say how to import.
type ImportOptions struct {
	// DryRun imports into a copy of the store, which is then thrown away.
	DryRun bool
	// ByAgent brings no guard into force, and takes none out of it.
	ByAgent bool
}

// Imported says what an import added.
type Imported struct {
	// Lessons counts the new ones of any status.
	Lessons  int `json:"lessons"`
	Feedback int `json:"feedback"`
	// Events and Activity count new lines of those logs.
	Events   int `json:"events"`
	Activity int `json:"activity"`
	// Damaged counts the lines that were kept, but hold nothing readable.
	Damaged int `json:"damaged"`
	// Known counts the lines or rules that the store already had.
	Known int `json:"known"`
	// Overruled counts the events that gave way to what this store says.
	Overruled int `json:"overruled"`
	// Proposed counts the guards that came in switched on, and now wait.
	Proposed int `json:"proposed"`
	// Rules are the new ones of a Markdown file, and Replaced the lessons that they superseded.
	Rules    []string `json:"rules,omitempty"`
	Replaced []string `json:"replaced,omitempty"`
}

// importing runs work on this store or a copy, and counts what it added.
func (s *Service) importing(ctx context.Context, options ImportOptions, work func(into *Service, result *Imported) error) (result Imported, err error) {
	if options.DryRun {
		var own []source
		for _, name := range truthFiles {
			own = append(own, source{s.store.Path(name), storeChannel + "/" + name})
		}
		err = s.withCopy(ctx, own, func(copied *Service) error {
			if options.DryRun = false; copied.Exists() {
				err = copied.refreshVectors(ctx, true)
			}
			if err == nil {
				result, err = copied.importing(ctx, options, work)
			}
			return err
		})
		return result, err
	}
	if err := s.store.Sync(ctx); err != nil {
		return result, err
	}
	lessons, feedback, err := s.store.Totals()
	if err == nil {
		err = work(s, &result)
	}
	if err == nil && s.Exists() {
		err = s.refreshStore(ctx)
	}
	if err != nil {
		return result, err
	}
	if s.scope == InProject && !s.known && s.Exists() {
		s.Project.MakeKnown()
	}
	result.Lessons, result.Feedback, err = s.store.Totals()
	result.Lessons, result.Feedback = result.Lessons-lessons, result.Feedback-feedback
	return result, err
}

// withCopy opens a store made of copies, which lasts as long as work.
func (s *Service) withCopy(ctx context.Context, sources []source, work func(*Service) error) error {
	scratch, err := os.MkdirTemp("", "rlhf-import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	copied := &Service{
		Project: project.Project{Root: scratch}, Config: s.Config, options: s.options,
		vocab: s.vocab, scope: InProject, known: true, encoder: s.encoder,
	}
	for _, each := range sources {
		if err := copyLinked(each.from, copied.inProject(each.to)); err != nil {
			return err
		}
	}
	if err := copied.openStore(copied.Project.StoreDir()); err != nil {
		return err
	}
	if err = copied.store.Sync(ctx); err == nil {
		err = work(copied)
	}
	return errors.Join(err, copied.store.Close(), copied.closeVectors())
}

// ImportRules learns the rules of an instruction file. They wait for review,
// and add no evidence to a lesson that says the same.
func (s *Service) ImportRules(ctx context.Context, markdown string, options ImportOptions) (Imported, error) {
	found := rulesfile.Read(markdown)
	if len(found) == 0 {
		return Imported{}, errors.New("found no rules: they are list items, and sentences such as \"Never use yarn\", outside code, tables and rlhf's own block")
	}
	return s.importing(ctx, options, func(into *Service, result *Imported) error {
		statements := make([]Statement, len(found))
		for i, text := range found {
			statements[i] = into.propose(ruleStatement(text, options))
		}
		return into.inBatches(ctx, "importing", len(found), func(tx *store.Tx, i int) error {
			return into.importRule(tx, statements[i], result)
		})
	})
}

func ruleStatement(text string, options ImportOptions) Statement {
	said := Statement{Counted: true}
	said.Draft, said.Source = clean(lesson.Draft{Text: text, Standing: true}), lesson.FromImport
	if options.ByAgent {
		said.Source = lesson.FromAgent
	}
	said.Origin = "rules:" + lessonID(canonical(said.Text), 0)
	return said
}

func (s *Service) importRule(tx *store.Tx, said Statement, result *Imported) error {
	if used, err := tx.Used(said.Origin); err != nil || used {
		result.Known++
		return err
	}
	outcome, err := s.adopt(tx, said)
	if outcome.Action == Merged {
		result.Known++
	} else {
		result.Rules = append(result.Rules, said.Text)
	}
	for _, replaced := range outcome.Replaced {
		result.Replaced = append(result.Replaced, replaced.ID)
	}
	return err
}
