package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/learn/rulesfile"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

type rulesOptions struct {
	target                  rulesfile.Target
	file                    string
	withUser, check, remove bool
}

// rulesExport is the JSON form of the result.
type rulesExport struct {
	Path    string   `json:"path"`
	Changed bool     `json:"changed"`
	Lessons []string `json:"lessons"`
	LeftOut int      `json:"left_out"`
}

func newExportRulesCmd(a *runner) *cobra.Command {
	options := rulesOptions{target: rulesfile.Agents}
	cmd := &cobra.Command{
		Use:         "rules",
		Annotations: onlyWith(agentReads(), "--check"),
		Short:       "Keep the standing and pinned lessons in AGENTS.md or its like",
		Long: `Keep a marked block of the project's standing and pinned lessons in an agent's
instruction file. The rest of the file is left as it is.`,
		Example: `  rlhf export rules
  rlhf export rules --to cursor
  rlhf export rules --to claude --check`,
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			return a.exportRules(mem, options)
		}),
	}
	addChoiceFlag(cmd, &options.target, "to", "the `KIND` of file, agents by default", rulesfile.Targets())
	cmd.Flags().StringVarP(&options.file, "output", "o", "", "use this `FILE` instead; - prints the block")
	cmd.Flags().BoolVar(&options.withUser, "user", false, "include your own lessons for every project")
	cmd.Flags().BoolVar(&options.check, "check", false, "write nothing, and fail if the file is out of date")
	cmd.Flags().BoolVar(&options.remove, "remove", false, "take the block out")
	cmd.MarkFlagsMutuallyExclusive("check", "remove")
	return cmd
}

func (a *runner) exportRules(mem *app.App, options rulesOptions) error {
	lessons, err := lastingLessons(mem, options)
	if err != nil {
		return err
	}
	path := options.target.Path(mem.Project.Worktree)
	if options.file != "" {
		path = a.inDir(options.file)
	}
	lessons = slices.DeleteFunc(lessons, rulesfile.Stating(path))
	block, included := rulesfile.Block(lessons)
	for _, l := range included {
		if err := redact.CheckShared(l.ID, append([]string{l.Wording()}, l.Within...)); err != nil {
			return err
		}
	}
	result := rulesExport{Path: path, Lessons: idsOf(included), LeftOut: len(lessons) - len(included)}
	if result.LeftOut > 0 {
		a.say("left out %s past the limit of %d bytes; `rlhf pin ID` puts one first", words.Counted(result.LeftOut, "lesson"), rulesfile.MaxBlockBytes)
	}
	if options.file == "-" {
		if options.check || options.remove || a.json {
			return errors.New("-o - only prints the block; name a file to use --check, --remove or --json")
		}
		_, err := fmt.Fprintln(a.Out, block)
		return err
	}
	edit, err := rulesfile.Plan(options.target, result.Path, block)
	if err != nil {
		return err
	}
	result.Changed = edit.Changes()
	if result.Changed && block == "" && !options.remove && !mem.Own.Exists() {
		return fmt.Errorf("%s holds lessons, but this checkout has no memory to compare them with\n--remove takes them out", shortPath(result.Path))
	}
	if !options.check {
		if err := edit.Apply(); err != nil {
			return err
		}
	}
	if err := a.report(result, "%s", result.summary(options)); err != nil || !options.check || !result.Changed {
		return err
	}
	return errReported
}

func lastingLessons(mem *app.App, options rulesOptions) (lessons []lesson.Lesson, _ error) {
	if options.remove {
		return nil, nil
	}
	entries, err := mem.List(memory.Filter{})
	for _, e := range entries {
		if rulesfile.Belongs(e.Lesson) && e.OverriddenBy == "" && (e.Scope != memory.InUser || options.withUser) {
			lessons = append(lessons, e.Lesson)
		}
	}
	return lessons, err
}

func (r rulesExport) summary(options rulesOptions) string {
	path, count := shortPath(r.Path), words.Counted(len(r.Lessons), "lesson")
	switch {
	case r.Changed && options.check:
		return path + " is out of date; run this again without --check"
	case r.Changed && len(r.Lessons) == 0:
		return "removed the lessons from " + path
	case r.Changed:
		return "wrote " + count + " to " + path
	case options.remove:
		return path + " has no lessons to remove"
	case len(r.Lessons) == 0:
		return "no standing or pinned lessons to write; `rlhf pin ID` makes one"
	}
	return path + " is up to date, with " + count
}
