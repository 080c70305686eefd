package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"rlhf/internal/app"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/words"
)

// print writes a value as JSON if that was asked for, and otherwise lets human
// write it, with tabs between the columns to align.
func (a *runner) print(value any, human func(w io.Writer)) error {
	if a.json {
		return a.printJSON(value)
	}
	buffered := bufio.NewWriter(a.Out)
	table := tabwriter.NewWriter(buffered, 0, 0, 2, ' ', 0)
	human(table)
	return errors.Join(table.Flush(), buffered.Flush())
}

// report is print for a result that a person is told in one message.
func (a *runner) report(value any, format string, args ...any) error {
	return a.print(value, func(io.Writer) { a.say(format, args...) })
}

// printIfJSON is print for a result that a person has been told already.
func (a *runner) printIfJSON(value any) error {
	if !a.json {
		return nil
	}
	return a.printJSON(value)
}

// row writes one line of a table. Cells may hold stored text, so each is
// cleaned of what could drive a terminal or break the columns.
func row(w io.Writer, cells ...any) {
	texts := mapped(cells, func(cell any) string { return words.OneLine(fmt.Sprint(cell)) })
	fmt.Fprintln(w, strings.Join(texts, "\t"))
}

func twoPlaces(value float64) string { return fmt.Sprintf("%.2f", value) }

// brief is a lesson's text, short enough for a message.
func brief(l lesson.Lesson) string { return words.Clip(words.OneLine(l.Text), 160) }

// annotated is a lesson's text, followed by whatever is unusual about it.
func annotated(e memory.Entry) string {
	var remarks []string
	add := func(applies bool, remark string) {
		if applies {
			remarks = append(remarks, remark)
		}
	}
	add(e.Status != lesson.Active, string(e.Status))
	add(e.OverriddenBy != "", "overridden here by "+e.OverriddenBy)
	add(e.Pinned, "pinned")
	add(e.Evidence > 1, fmt.Sprintf("said %d times", e.Evidence))
	add(len(e.Within) > 0, strings.ReplaceAll(lesson.DescribeFolders("only in", e.Within), ", ", " and "))
	add(e.Source == lesson.FromAgent, "agent's words")
	add(e.Source != lesson.FromAgent && e.WordedBy != "" && e.WordedBy != lesson.ByRules, "worded by "+string(e.WordedBy))
	if e.Written != nil {
		remarks = append(remarks, "from "+e.Written.File)
	}
	add(e.Scope == memory.InTeam && e.Written == nil, "team")
	add(e.Scope == memory.InUser, "every project")
	if len(remarks) == 0 {
		return e.Text
	}
	return e.Text + " [" + strings.Join(remarks, ", ") + "]"
}

// printTable prints a row for each item under a heading, or says why there is none.
func printTable[T any](a *runner, items []T, none string, heading []any, cells func(T) []any) error {
	return a.print(items, func(w io.Writer) {
		if len(items) == 0 {
			a.say("%s", none)
			return
		}
		row(w, heading...)
		for _, item := range items {
			row(w, cells(item)...)
		}
	})
}

// printEntries prints a table of lessons. If there are none, the scene asked for may be mistyped.
func (a *runner) printEntries(mem *app.App, entries []memory.Entry, scene, none string) error {
	// Imported lessons may have a scene that the vocabulary lacks.
	if len(entries) == 0 {
		if err := memory.CheckChoice("scene", ifSet(scene), mem.Scenes()); err != nil {
			return err
		}
	}
	return printTable(a, entries, whyNone(mem, none), []any{"ID", "SALIENCE", "TYPE", "SCENE", "LESSON"}, func(e memory.Entry) []any {
		return []any{e.ID, twoPlaces(e.Salience), e.Type, e.Scene, annotated(e)}
	})
}

// whyNone explains an empty result: by the given reason, unless there are no
// lessons at all.
func whyNone(mem *app.App, reason string) string {
	if mem.ActiveLessons() == 0 {
		return "no lessons are in use yet; correct your agent after `rlhf init`, or add one with `rlhf learn TEXT`"
	}
	return reason
}

// printChanged reports what a command did to one lesson.
func (a *runner) printChanged(did string, e memory.Entry) error {
	return a.report(e, "%s %s: %s", did, e.ID, brief(e.Lesson))
}

// mapped converts each item. The result is never nil, so that JSON shows a list.
func mapped[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func idsOf(lessons []lesson.Lesson) []string {
	return mapped(lessons, func(l lesson.Lesson) string { return l.ID })
}
