// Package config reads the settings: RLHF_* variables over the project's TOML
// file over the user's.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The weights of a search, unless they are set.
const (
	DefaultKeywordWeight = 0.3
	DefaultVectorWeight  = 0.7
)

// Config holds every setting.
type Config struct {
	// The budgets are the most characters injected at a session's start, per prompt and per tool call.
	SessionBudget, PromptBudget, ToolBudget int
	// The weights are those of BM25 and of the vectors in a search.
	KeywordWeight, VectorWeight float64
	// Threshold, if set, is the least score that counts as relevant.
	Threshold *float64
	// Scenes and Tags map a name to the words and phrases that select it.
	Scenes, Tags map[string][]string
	// ReplaceScenes and ReplaceTags drop the built-in vocabularies.
	ReplaceScenes, ReplaceTags bool
	// Live says whether a session starts with the note that asks the agent to record lessons.
	Live bool
	// LearnFixes says whether a failed command and the variant that works are noted.
	LearnFixes bool
	Reflect    Reflect
	// Ignored has a line for each setting in the project's file that only the user may make.
	Ignored []string
}

// Default returns the settings that hold when none is given.
func Default() Config {
	return Config{SessionBudget: 4000, PromptBudget: 1500, ToolBudget: 600, KeywordWeight: DefaultKeywordWeight, VectorWeight: DefaultVectorWeight, Live: true, LearnFixes: true, Reflect: defaultReflect()}
}

// setting ties a dotted TOML key, and a variable if it has one, to a field.
type setting struct {
	key, variable string
	set           setter
}

func (c *Config) settings() []setting {
	return []setting{
		{"budget.session", "RLHF_SESSION_BUDGET", count(&c.SessionBudget)},
		{"budget.prompt", "RLHF_PROMPT_BUDGET", count(&c.PromptBudget)},
		{"budget.tool", "RLHF_TOOL_BUDGET", count(&c.ToolBudget)},
		{"search.keyword_weight", "RLHF_KEYWORD_WEIGHT", share(func(v float64) { c.KeywordWeight = v })},
		{"search.vector_weight", "RLHF_VECTOR_WEIGHT", share(func(v float64) { c.VectorWeight = v })},
		{"search.threshold", "RLHF_THRESHOLD", share(func(v float64) { c.Threshold = &v })},
		{"scenes.NAME", "", wordLists(&c.Scenes)},
		{"tags.NAME", "", wordLists(&c.Tags)},
		{"replace_scenes", "RLHF_REPLACE_SCENES", toggle(&c.ReplaceScenes)},
		{"replace_tags", "RLHF_REPLACE_TAGS", toggle(&c.ReplaceTags)},
		{"live", "RLHF_LIVE", toggle(&c.Live)},
		{"learn_fixes", "RLHF_LEARN_FIXES", toggle(&c.LearnFixes)},
	}
}

// ProjectFile returns the path of a project's settings.
func ProjectFile(root string) string { return filepath.Join(root, ".claude", "rlhf.toml") }

// UserFile returns the path of the user's settings.
func UserFile(userDir string) string { return filepath.Join(userDir, "config.toml") }

// Load reads the settings; either file may be "" or missing. The result is
// usable even with an error: a faulty setting is skipped, the rest apply, and
// the error has a line for each fault.
func Load(projectFile, userFile string) (Config, error) {
	cfg := Default()
	shared := cfg.settings()
	all := slices.Concat(shared, cfg.Reflect.settings())
	fromUser := func(e entry) error { return apply(all, e) }
	fromProject := func(e entry) error {
		if e.isReflect() && !isMisplaced(shared, e) {
			cfg.Ignored = append(cfg.Ignored, e.place(projectFile)+": a project's file cannot set this; move it to "+cmp.Or(userFile, "your own config.toml"))
			return nil
		}
		return apply(shared, e)
	}
	err := errors.Join(applyFile(userFile, fromUser), applyFile(projectFile, fromProject))
	// A project can set variables through its agent's settings, so one can only turn this off.
	optedIn := cfg.Reflect.Background
	err = errors.Join(err, applyVariables(all))
	cfg.Reflect.Background = cfg.Reflect.Background && optedIn
	return cfg, err
}

func applyVariables(settings []setting) error {
	var faults []error
	for _, s := range settings {
		if value := strings.TrimSpace(os.Getenv(s.variable)); value != "" {
			if err := s.set("", value); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", s.variable, err))
			}
		}
	}
	return errors.Join(faults...)
}
