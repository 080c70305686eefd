package cli

import (
	"errors"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"rlhf/internal/app"
	"rlhf/internal/disk"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/transfer/backup"
	"rlhf/internal/transfer/export"
	"rlhf/internal/words"
)

// dataOptions are the flags of the exports that hold a store's data.
type dataOptions struct {
	file                string
	user, all, feedback bool
}

// tableFormat is a format that has a row for each lesson or record.
type tableFormat struct {
	name, extension, short string
	binary                 bool
	start                  func(out io.Writer, title string, sample export.Row) (export.Table, error)
}

func newExportDataCmds(a *runner) []*cobra.Command {
	return []*cobra.Command{
		newExportJSONLCmd(a),
		newExportTableCmd(a, tableFormat{name: "csv", extension: "csv", short: "Write the lessons or the feedback for a spreadsheet",
			start: func(out io.Writer, _ string, sample export.Row) (export.Table, error) {
				return export.NewCSV(out, sample)
			}}),
		newExportTableCmd(a, tableFormat{name: "parquet", extension: "parquet", short: "Write the lessons or the feedback for analysis", binary: true,
			start: func(out io.Writer, _ string, sample export.Row) (export.Table, error) {
				return export.NewParquet(out, sample)
			}}),
		newExportTableCmd(a, tableFormat{name: "markdown", extension: "md", short: "Write the lessons or the feedback for people to read",
			start: func(out io.Writer, title string, _ export.Row) (export.Table, error) {
				return export.NewMarkdown(out, title)
			}}),
	}
}

func newDataCmd(a *runner, options *dataOptions, run func(*app.App) error) *cobra.Command {
	cmd := &cobra.Command{
		Args: noArgs(),
		RunE: a.withMemory(func(_ *cobra.Command, _ []string, mem *app.App) error {
			mem, err := chosenStore(mem, options.user)
			if err != nil {
				return err
			}
			if a.json && isStdout(options.file) {
				return errors.New("--json prints a summary, so the export needs another place; add -o FILE")
			}
			if !isStdout(options.file) && isInside(mem.Own.Dir(), a.inDir(options.file)) {
				return errors.New("that file is inside the store, and could take the place of a log; name one elsewhere")
			}
			return run(mem)
		}),
	}
	addOutputFlag(cmd, &options.file)
	cmd.Flags().BoolVar(&options.user, "user", false, "export your own store, which holds in every project")
	return cmd
}

func chosenStore(mem *app.App, user bool) (*app.App, error) {
	if user {
		return mem.Everywhere()
	}
	return mem, nil
}

func isInside(dir, path string) bool {
	path, _ = filepath.Abs(path)
	return disk.Within(path, dir)
}

func newExportJSONLCmd(a *runner) *cobra.Command {
	var options dataOptions
	cmd := newDataCmd(a, &options, func(mem *app.App) error {
		result, err := writeOutput(a, options.file, mem.Exporter.Backup)
		if err != nil {
			return err
		}
		if result.TooLong > 0 {
			a.say("left out %s past the limit of %d MiB, which rlhf cannot read", words.Counted(result.TooLong, "line"), lesson.MaxLineBytes>>20)
		}
		return a.report(result, "backed up %s, %s and %s", words.Counted(result.Lines[backup.Journal], "lesson event"),
			words.Counted(result.Lines[backup.Feedback], "feedback line"), words.Counted(result.Lines[backup.Activity], "activity line"))
	})
	cmd.Use, cmd.Short = "jsonl", "Write a complete backup, which `rlhf import` restores"
	cmd.Example = "  rlhf export jsonl -o backup.jsonl\n  rlhf export jsonl --user | gzip > user.jsonl.gz"
	return cmd
}

func newExportTableCmd(a *runner, format tableFormat) *cobra.Command {
	var options dataOptions
	cmd := newDataCmd(a, &options, func(mem *app.App) error {
		if format.binary && isStdout(options.file) && isTerminal(a.Out) {
			return errors.New("this format is binary, and would garble the terminal; add -o FILE")
		}
		noun := "lesson"
		if options.feedback {
			noun = "feedback record"
		}
		rows, err := writeOutput(a, options.file, func(out io.Writer) (int, error) { return format.write(out, mem, options) })
		if err != nil {
			return err
		}
		return a.report(map[string]int{"rows": rows}, "exported %s", words.Counted(rows, noun))
	})
	cmd.Use, cmd.Short = format.name, format.short
	cmd.Example = "  rlhf export " + format.name + " -o lessons." + format.extension + "\n  rlhf export " + format.name + " --feedback -o feedback." + format.extension
	cmd.Flags().BoolVar(&options.all, "all", false, "include what is no longer in use, or was set aside")
	cmd.Flags().BoolVar(&options.feedback, "feedback", false, "write the feedback instead of the lessons")
	return cmd
}

func (f tableFormat) write(out io.Writer, mem *app.App, options dataOptions) (rows int, err error) {
	title, sample := "Lessons", export.LessonRow(lesson.Lesson{}, 0)
	if options.feedback {
		title, sample = "Feedback", export.FeedbackRow(lesson.Feedback{})
	}
	table, err := f.start(out, title, sample)
	if err != nil {
		return 0, err
	}
	add := func(row export.Row) error {
		rows++
		return table.Add(row)
	}
	if options.feedback {
		err = mem.Exporter.ExportFeedback(options.all, func(feedback lesson.Feedback) error { return add(export.FeedbackRow(feedback)) })
	} else {
		err = mem.Exporter.ExportLessons(options.all, func(e memory.Entry) error { return add(export.LessonRow(e.Lesson, e.Salience)) })
	}
	if err != nil {
		return rows, err
	}
	return rows, table.Close()
}
