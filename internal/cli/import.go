package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/transfer"
	"rlhf/internal/transfer/backup"
	"rlhf/internal/words"
)

// maxRulesBytes is far more than any agent would read.
const maxRulesBytes = 1 << 20

// importResult is the JSON form of the result.
type importResult struct {
	// Kind is backup, store or rules.
	Kind   string `json:"kind"`
	DryRun bool   `json:"dry_run"`
	transfer.Imported
}

type importer struct {
	*runner
	mem     *app.App
	options app.ImportOptions
}

func newImportCmd(a *runner) *cobra.Command {
	var user, dryRun bool
	cmd := &cobra.Command{
		Use:   "import FILE|DIR|-",
		Short: "Restore a backup, or take in another store or the rules in a Markdown file",
		Long: `Add to this project's memory from a backup made by ` + "`rlhf export jsonl`" + `, from another
project or memory folder, or from the rules in a Markdown file such as CLAUDE.md.
What is already here stays, and importing the same thing again adds nothing.`,
		Example: "  rlhf import backup.jsonl\n  rlhf import ../old-project\n  rlhf import CLAUDE.md --dry-run",
		Args:    wantArgs(1, 1, "a backup, a project's folder, a Markdown file, or - for standard input"),
		RunE: a.withMemory(func(cmd *cobra.Command, args []string, mem *app.App) error {
			mem, err := chosenStore(mem, user)
			if err != nil {
				return err
			}
			result, err := importer{a, mem, app.ImportOptions{DryRun: dryRun, ByAgent: source() == lesson.FromAgent}}.from(cmd.Context(), args[0])
			if err != nil {
				return fmt.Errorf("import %s: %w", args[0], err)
			}
			result.DryRun = dryRun
			return a.print(result, func(w io.Writer) { a.sayImported(w, result) })
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be added, and add nothing")
	cmd.Flags().BoolVar(&user, "user", false, "import into your own store, which holds in every project")
	return cmd
}

func (i importer) from(ctx context.Context, name string) (importResult, error) {
	if name == "-" {
		return i.fromStream(ctx, i.stdin("a backup or rules"))
	}
	path := i.inDir(name)
	file, err := os.Open(path)
	if err != nil {
		return importResult{}, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	switch info, err := file.Stat(); {
	case err != nil:
		return importResult{}, err
	case info.IsDir():
		imported, err := i.mem.ImportFolder(ctx, path, i.options)
		return importResult{Kind: "store", Imported: imported}, err
	case !info.Mode().IsRegular():
		return i.fromStream(ctx, file)
	}
	return i.fromFile(ctx, file)
}

// fromStream makes a file of the input, since a backup is checked before it is used.
func (i importer) fromStream(ctx context.Context, in io.Reader) (importResult, error) {
	file, err := os.CreateTemp("", "rlhf-import-")
	if err != nil {
		return importResult{}, err
	}
	defer func() { _, _ = file.Close(), os.Remove(file.Name()) }()
	if _, err := io.Copy(file, in); err != nil {
		return importResult{}, err
	}
	return i.fromFile(ctx, file)
}

func (i importer) fromFile(ctx context.Context, file *os.File) (result importResult, err error) {
	text, err := io.ReadAll(io.LimitReader(words.Decode(io.NewSectionReader(file, 0, 4*maxRulesBytes)), maxRulesBytes+1))
	if err != nil {
		return result, err
	}
	switch start, extension := bytes.TrimSpace(text), strings.ToLower(filepath.Ext(file.Name())); {
	case len(start) == 0:
		err = errors.New("it is empty")
	case bytes.IndexByte(text, 0) >= 0 && start[0] != '{':
		err = errors.New("it is not text; unpack a compressed backup first, and save Markdown as UTF-8")
	case extension == ".jsonl" || extension == ".json" || extension != ".md" && backup.Resembles(start):
		result.Kind = "backup"
		result.Imported, err = i.mem.ImportBackup(ctx, file, i.options)
	case extension == ".csv":
		err = errors.New("CSV cannot be imported; `rlhf export jsonl` makes a backup that can")
	case len(text) > maxRulesBytes:
		err = fmt.Errorf("it is over the limit of %d MiB for a file of rules; split it", maxRulesBytes>>20)
	default:
		result.Kind = "rules"
		result.Imported, err = i.mem.ImportRules(ctx, string(text), i.options)
	}
	return result, err
}

func (a *runner) sayImported(w io.Writer, r importResult) {
	for _, rule := range r.Rules {
		row(w, rule)
	}
	did, added := "imported", []string{}
	if r.DryRun {
		did = "would import"
	}
	nouns := []string{"lesson", "feedback record", "lesson event", "activity line"}
	for i, n := range []int{r.Lessons, r.Feedback, r.Events, r.Activity} {
		if n > 0 {
			added = append(added, words.Counted(n, nouns[i]))
		}
	}
	summary := did + " " + strings.Join(added, ", ")
	if len(added) == 0 {
		summary = "nothing new to import"
	}
	if r.Known > 0 {
		summary += fmt.Sprintf("; %d already here", r.Known)
	}
	a.say("%s", summary)
	if r.Damaged > 0 {
		a.say("kept %s that could not be read", words.Counted(r.Damaged, "line"))
	}
	if r.Overruled > 0 {
		a.say("left out %s that would undo what was decided here", words.Counted(r.Overruled, "event"))
	}
	if len(r.Replaced) > 0 {
		a.say("the rules supersede %s; `rlhf restore ID` brings a lesson back", strings.Join(r.Replaced, ", "))
	}
	if r.Proposed > 0 {
		a.say("guards from here are only proposed; the user switches one on with `rlhf guard enable ID`")
	}
	if r.Lessons > 0 && r.Kind != "backup" && !r.DryRun {
		a.say("look the new lessons over with `rlhf review`")
	}
}
