package rules

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"rlhf/internal/lesson"
	"rlhf/internal/store"
	"rlhf/internal/words"
)

const lookFile = "rules-files.json"

// look is what the files were when they were last read. It holds none of their words.
type look struct {
	Nested  []string `json:"nested"`
	Watched []string `json:"watched"`
	Stamp   string   `json:"stamp"`
	// Passages has each as id@time, for when it was written. One string is what a hook decodes fastest.
	Passages string `json:"passages"`
	// Changed maps an accepted rule to the passage that has taken its place.
	Changed map[string]string `json:"changed"`
}

// written is a time by which a passage was in its file.
func (l look) written(p *passage) time.Time {
	_, rest, _ := strings.Cut(l.Passages, p.id+"@")
	digits, _, _ := strings.Cut(rest, " ")
	if milli, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return time.UnixMilli(milli)
	}
	return p.source.Modified
}

// lastLook is empty if its file is missing or damaged; the next List makes it again.
func (b *Book) lastLook() (last look) {
	if path, err := b.mem.Project.PrivatePath(lookFile); err == nil {
		data, _ := os.ReadFile(path)
		_ = json.Unmarshal(data, &last)
	}
	return last
}

func (b *Book) save(next look) error {
	path, pathErr := b.mem.Project.PrivatePath(lookFile)
	data, err := json.Marshal(next)
	if err = errors.Join(pathErr, err); err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), atomic.WriteFile(path, bytes.NewReader(data)))
}

func stamp(paths []string) string {
	sum := sha256.New()
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprintln(sum, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

// KeepInStep follows the files, and warns of what has changed. While nothing has,
// it costs a stat for each place; before the first List, no file is read.
func (b *Book) KeepInStep(ctx context.Context) error {
	last := b.lastLook()
	if last.Stamp == stamp(last.Watched) {
		return nil
	}
	if last.Stamp == "" {
		// Rules that were accepted must not outlive their files along with a lost look.
		held, err := b.held()
		if len(held) > 0 {
			_, err = b.List(ctx)
		}
		return err
	}
	_, fresh, err := b.follow(ctx, b.read(last.Nested, nil), last)
	if fresh = slices.DeleteFunc(fresh, func(p *passage) bool { return b.compiled(p) == nil }); len(fresh) > 0 {
		b.mem.Warn("%s has new rules that can be enforced (%d), which wait until you run: rlhf rules enable --all", fresh[0].source.Name, len(fresh))
	}
	return err
}

// follow withdraws the accepted rules that are gone, and brings back those that
// return. It gives the passages that have replaced a rule, and the other new ones.
func (b *Book) follow(ctx context.Context, now reading, last look) (changed map[string]string, fresh []*passage, _ error) {
	held, err := b.held()
	if err != nil || b.mem.Team == nil {
		return nil, nil, err
	}
	next := look{Nested: now.nested, Watched: now.Watched, Stamp: stamp(now.Watched), Changed: map[string]string{}}
	var ids []string
	for _, p := range now.passages {
		if ids = append(ids, fmt.Sprintf("%s@%d", p.id, last.written(p).UnixMilli())); !strings.Contains(last.Passages, p.id) && held[p.id].Status != lesson.Withdrawn {
			fresh = append(fresh, p)
		}
	}
	next.Passages = strings.Join(ids, " ")
	var events []lesson.Event
	for _, id := range slices.Sorted(maps.Keys(held)) {
		l := held[id]
		rule := words.Clip(l.Text, 80)
		switch p := now.byID[l.Written.Passage]; {
		case p != nil && (l.Status == lesson.Withdrawn || l.Status == lesson.Active):
			place := lesson.Written{File: p.source.Name, Passage: p.id, ReadBy: p.readBy}
			if l.Status == lesson.Withdrawn {
				b.mem.Warn("the rule “%s” is back in %s, and holds again", rule, place.File)
			} else if reflect.DeepEqual(place, *l.Written) {
				continue
			}
			l.Status, l.Written = lesson.Active, &place
			events = append(events, lesson.Event{Op: lesson.OpCreated, ID: id, Lesson: &l})
		case l.Status != lesson.Active:
		case now.Faults[l.Written.File] != nil:
			b.mem.Warn("%s cannot be read, so the rule “%s” stays in force", l.Written.File, rule)
		case now.byID[last.Changed[id]] != nil:
			next.Changed[id] = last.Changed[id]
		default:
			if p = successor(l, fresh); p != nil && l.Enforced() {
				next.Changed[id] = p.id
				b.mem.Warn("the rule “%s” has changed at %s:%d, and keeps its guard until you run: rlhf rules enable %s", rule, p.source.Name, p.Line, p.id)
			} else {
				events = append(events, lesson.Event{Op: lesson.OpWithdrawn, ID: id})
				b.mem.Warn("the rule “%s” is gone from %s, and no longer acts", rule, l.Written.File)
			}
		}
	}
	err = b.mem.Team.InBatches(ctx, "following the rules files", len(events), func(tx *store.Tx, i int) error {
		events[i].At = b.mem.Now()
		_, err := tx.Record(events[i])
		return err
	})
	if err == nil && !reflect.DeepEqual(last, next) {
		err = b.save(next)
	}
	replacing := slices.Collect(maps.Values(next.Changed))
	return next.Changed, slices.DeleteFunc(fresh, func(p *passage) bool { return slices.Contains(replacing, p.id) }), err
}

// successor returns the new passage of the same file that rewords a rule, if any does.
func successor(l lesson.Lesson, fresh []*passage) (best *passage) {
	least := 0.4
	for _, p := range fresh {
		if score := likeness(l.Text, p.Text); p.source.Name == l.Written.File && score > least {
			best, least = p, score
		}
	}
	return best
}

// likeness is the share of their words that two texts have in common.
func likeness(a, b string) float64 {
	distinct := func(text string) []string { return slices.Compact(slices.Sorted(slices.Values(words.Split(text)))) }
	first, second := distinct(a), distinct(b)
	all := len(first) + len(second)
	return 2 * float64(all-len(distinct(a+" "+b))) / float64(max(1, all))
}
