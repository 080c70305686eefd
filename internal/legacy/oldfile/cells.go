package oldfile

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/jsonl"
	"rlhf/internal/lesson"
	"rlhf/internal/store/record"
)

// Cell is a lesson in the shape of a line of memory_cells.jsonl.
type Cell struct {
	// Lesson marks the cell as a view, and not a lesson to import.
	Lesson    string      `json:"rlhf"`
	ID        string      `json:"id"`
	Scene     string      `json:"scene"`
	Type      lesson.Type `json:"cell_type"`
	Salience  float64     `json:"salience"`
	Content   string      `json:"content"`
	Evidence  int         `json:"evidence_count"`
	FirstSeen string      `json:"first_seen"`
	LastSeen  string      `json:"last_seen"`
	Sources   []string    `json:"source_ids"`
}

// NewCell returns the cell for a lesson.
func NewCell(l lesson.Lesson, now time.Time) Cell {
	return Cell{
		Lesson: l.ID, ID: l.ID, Scene: cmp.Or(l.Scene, lesson.General), Type: l.Type,
		Salience: math.Round(l.Salience(now)*1e4) / 1e4, Content: l.Limited(l.Text), Evidence: l.Evidence,
		FirstSeen: l.FirstSeen.UTC().Format(secondsLayout), LastSeen: l.LastSeen.UTC().Format(secondsLayout),
		Sources: orEmpty(l.Feedback),
	}
}

// Cells is what a cell file holds besides our own view.
type Cells struct {
	Entries []Entry
	// Kept holds the lines that are unreadable or have no text. Nothing else
	// has a copy of them, so they stay in the file.
	Kept [][]byte
}

// ParseCells reads memory_cells.jsonl. It skips our own cells, except where the
// store no longer holds their lesson: the cell is then the only copy.
func ParseCells(data []byte, stored func(id string) bool) Cells {
	var cells Cells
	for _, line := range jsonLines(data) {
		if !json.Valid(line) {
			cells.Kept = append(cells.Kept, line)
		} else if id := gjson.GetBytes(line, "rlhf").Str; id != "" && stored(id) {
			continue
		} else if entry := cellEntry(gjson.ParseBytes(line)); entry.Text == "" {
			cells.Kept = append(cells.Kept, line)
		} else {
			cells.Entries = append(cells.Entries, entry)
		}
	}
	return cells
}

func cellEntry(cell gjson.Result) Entry {
	e := Entry{
		Type:      known(lesson.Types, cell.Get("cell_type").Str),
		Seeded:    strings.HasPrefix(cell.Get("id").Str, "cell_lesson_"),
		Evidence:  max(1, int(cell.Get("evidence_count").Int())),
		FirstSeen: record.ParseTime(cell.Get("first_seen").Str),
		LastSeen:  record.ParseTime(cell.Get("last_seen").Str),
	}
	e.Text, _ = record.Unwrap(cell.Get("content").Str)
	e.Raw, e.Worded = cell.Raw, cell.Get("rlhf").Exists()
	if kind, title := cutKind(e.Text); e.Seeded && kind != "" && !strings.HasPrefix(title, "[") {
		e.Worded = true
	}
	e.Scene = cell.Get("scene").Str
	if salience := cell.Get("salience").Float(); salience > 0 {
		e.Salience = min(1, salience)
	}
	if e.Type == lesson.Risk {
		e.Signal = lesson.Negative
	}
	for _, id := range cell.Get("source_ids").Array() {
		e.Sources = append(e.Sources, id.String())
	}
	return e
}

// RenderCells returns memory_cells.jsonl: the lessons, then the kept lines.
func RenderCells(lessons []lesson.Lesson, kept [][]byte, now time.Time) ([]byte, error) {
	cells := make([]Cell, len(lessons))
	for i, l := range lessons {
		cells[i] = NewCell(l, now)
	}
	data, err := jsonl.Encode(cells...)
	for _, line := range kept {
		data = append(append(data, line...), '\n')
	}
	return data, err
}
