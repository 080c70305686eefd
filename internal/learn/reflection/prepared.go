package reflection

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"rlhf/internal/disk"
	"rlhf/internal/learn/rules"
	"rlhf/internal/words"
)

const briefsFolder = "briefs"

// keepPrepared is how long a brief waits for its answer. It holds the user's words.
const keepPrepared = 7 * 24 * time.Hour

// prepared is a brief's contents on disk, between --prepare and --apply.
type prepared struct {
	Messages []message       `json:"messages"`
	Shown    []string        `json:"shown"`
	Untidy   []string        `json:"untidy"`
	Excerpts []rules.Excerpt `json:"excerpts,omitempty"`
}

func (r *Reflection) briefFile(id string) (string, error) {
	return r.mem.Project.PrivatePath(briefsFolder, id+".json")
}

// Prepare returns the briefs, and keeps what is in them for Apply. It calls no model.
func (r *Reflection) Prepare() ([]*Brief, Plan, error) {
	briefs, plan, err := r.plan()
	if err != nil {
		return nil, plan, err
	}
	if dir, err := r.mem.Project.PrivatePath(briefsFolder); err == nil {
		disk.Sweep(dir, r.mem.Now().Add(-keepPrepared))
	}
	for _, b := range briefs {
		path, pathErr := r.briefFile(b.ID)
		data, err := json.Marshal(prepared{b.messages, b.shown, b.untidy, b.excerpts})
		if err = errors.Join(pathErr, err); err == nil {
			err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), atomic.WriteFile(path, bytes.NewReader(data)))
		}
		if err != nil {
			return nil, plan, fmt.Errorf("keep the brief for its answer: %w", err)
		}
	}
	return briefs, plan, nil
}

func (r *Reflection) loadBrief(id string) (*Brief, error) {
	unknown := fmt.Errorf("this project has no brief %q; run `rlhf reflect --prepare` here, and answer with its ids", words.Clip(id, 40))
	if id == "" || strings.Trim(id, "0123456789abcdef") != "" {
		return nil, unknown
	}
	path, err := r.briefFile(id)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	var kept prepared
	if errors.Is(err, fs.ErrNotExist) || err == nil && json.Unmarshal(data, &kept) != nil {
		return nil, unknown
	}
	return &Brief{ID: id, contents: contents{messages: kept.Messages, shown: kept.Shown, untidy: kept.Untidy, excerpts: kept.Excerpts}}, err
}

// Answer is a model's reply to a prepared brief.
type Answer struct {
	ID     string          `json:"id"`
	Answer json.RawMessage `json:"answer"`
}

// Apply applies answers to prepared briefs. If any is unusable, none is applied.
func (r *Reflection) Apply(ctx context.Context, answers []Answer) (report Report, err error) {
	defer func() { err = errors.Join(err, r.finish(&report)) }()
	briefs, proposals := make([]*Brief, len(answers)), make([][]entry, len(answers))
	for i, a := range answers {
		if proposals[i], err = parseAnswer(a.Answer); err != nil {
			err = fmt.Errorf("the answer to brief %q is of no use: %w", words.Clip(a.ID, 40), err)
		} else if !r.cursor.done[briefKey(a.ID)] {
			briefs[i], err = r.loadBrief(a.ID)
		}
		if err != nil {
			return report, fmt.Errorf("%w\nnothing was applied", err)
		}
	}
	for i, b := range briefs {
		if r.cursor.done[briefKey(answers[i].ID)] {
			report.Repeated++
			continue
		}
		if err := r.apply(ctx, b, proposals[i], &report); err != nil {
			return report, err
		}
		if path, err := r.briefFile(b.ID); err == nil {
			_ = os.Remove(path) // it expires otherwise
		}
	}
	return report, nil
}
