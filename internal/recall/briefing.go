package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"rlhf/internal/guard/cue"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/store"
)

// Salient returns the most salient lessons of a scene, or of any scene.
func (r *Recaller) Salient(scene string, limit int) ([]memory.Entry, error) {
	return r.salient(limit, func(holder *memory.Store) ([]lesson.Lesson, error) {
		return holder.MostSalient(scene, limit, holder.Now())
	})
}

func (r *Recaller) salient(limit int, from func(*memory.Store) ([]lesson.Lesson, error)) ([]memory.Entry, error) {
	entries, overrider := []memory.Entry{}, r.mem.Overriders()
	for _, holder := range r.mem.Stores() {
		lessons, err := from(holder)
		if err != nil {
			return nil, err
		}
		entries = slices.Grow(entries, len(lessons))
		for _, l := range lessons {
			entry := holder.Entry(l)
			if entry.Salience >= lesson.RecallFrom && (holder == r.mem.Own || indexOf(entries, l.ID) < 0) && overrider(holder, l) == "" {
				entries = append(entries, entry)
			}
		}
	}
	memory.SortBySalience(entries)
	return entries[:min(limit, len(entries))], nil
}

func indexOf(entries []memory.Entry, id string) int {
	return slices.IndexFunc(entries, func(e memory.Entry) bool { return e.ID == id })
}

const (
	// gitPatience keeps a large repository from delaying the session.
	gitPatience = 150 * time.Millisecond
	// shortNote is about the least that a lesson takes of the budget.
	shortNote = 70
	// maxBriefed is more lessons than an agent heeds, whatever the budget.
	maxBriefed = 150
)

// ExpectBriefing starts git before the indexes are opened, if the journal is so
// long that its lessons are unlikely all to fit. Git takes longer than all the rest.
func (r *Recaller) ExpectBriefing(ctx context.Context) {
	// A lesson takes about this many times as much in the journal as in a note.
	const overhead = 6
	if size, _ := r.mem.Own.Size(store.Journal); size > overhead*int64(r.settings.SessionBudget) {
		r.askGit(ctx)
	}
}

func (r *Recaller) askGit(ctx context.Context) {
	if r.changedFiles != nil {
		return
	}
	r.changedFiles = sync.OnceValue(func() []string {
		ctx, cancel := context.WithTimeout(ctx, gitPatience)
		defer cancel()
		return r.mem.Project.ChangedFiles(ctx)
	})
	go r.changedFiles()
}

// candidate is a lesson that a briefing may hold.
type candidate struct {
	*memory.Entry
	need cue.Need
	// lift is how much it bears on the work in hand.
	lift, worth float64
}

func find(candidates []candidate, id string) int {
	return slices.IndexFunc(candidates, func(c candidate) bool { return c.ID == id })
}

// neededAtStart returns the most salient lessons of each need, as far as the limit leaves room for them.
func (r *Recaller) neededAtStart(limit int) (candidates []candidate, _ error) {
	for _, need := range []cue.Need{cue.Needed, cue.Useful, cue.Comes, cue.Enforced} {
		room := limit
		if r.canWait(need) {
			room -= len(candidates)
		}
		if room <= 0 {
			break
		}
		more, err := r.salient(room, func(holder *memory.Store) ([]lesson.Lesson, error) {
			return holder.MostSalientWith(need, room, holder.Now())
		})
		if err != nil {
			return nil, err
		}
		for i := range more {
			if find(candidates, more[i].ID) < 0 {
				candidates = append(candidates, candidate{Entry: &more[i], need: need})
			}
		}
	}
	return candidates, nil
}

// canWait reports whether something else sees to the lessons of a need.
func (r *Recaller) canWait(need cue.Need) bool {
	return need == cue.Enforced || need == cue.Comes && r.settings.ToolBudget >= len(opening+closing)+shortNote
}

// Briefing returns the lessons for a new session, most important first: the
// salient ones, lifted by how much they bear on the branch and changed files.
// Those that a cue will bring or a guard enforces come after all others.
func (r *Recaller) Briefing(ctx context.Context) ([]lesson.Lesson, error) {
	if r.mem.ActiveLessons() == 0 {
		return nil, nil
	}
	limit := min(maxBriefed, r.settings.SessionBudget/shortNote+1)
	candidates, err := r.neededAtStart(limit)
	if err != nil {
		return nil, err
	}
	var changed []string
	if !r.allFit(candidates) {
		r.askGit(ctx)
		changed = r.changedFiles()
	}
	branch := r.mem.Project.Branch()
	work := describeWork(branch, changed)
	weak := 0.15
	hits, err := r.search(Query{Text: work, Limit: limit/4 + 1, Threshold: &weak, KeywordOnly: true}, r.byWording)
	if err != nil {
		return nil, err
	}
	for i, hit := range hits {
		if at := find(candidates, hit.ID); at >= 0 {
			candidates[at].lift = hit.Score
		} else {
			candidates = append(candidates, candidate{Entry: &hits[i].Entry, need: cue.NeedAtStart(hit.Lesson), lift: hit.Score})
		}
	}
	scenes := []string{r.mem.Labels.Label(work, lesson.None).Scene, r.mem.Labels.Label(describeWork(branch, nil), lesson.None).Scene}
	for i, c := range candidates {
		candidates[i].worth = r.importance(c, scenes)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.worth, a.worth) })
	lessons := make([]lesson.Lesson, len(candidates))
	for i, c := range candidates {
		lessons[i] = c.Lesson
	}
	return welcomeAtStart(lessons), nil
}

// allFit reports whether every lesson will be told, so that git's answer could change only their order.
func (r *Recaller) allFit(candidates []candidate) bool {
	if len(candidates) < r.mem.ActiveLessons() {
		return false
	}
	// Every host takes this much, and a hook may put a request of its own first.
	const belowAnyCap, request = 4000, 700
	budget := Budget{Chars: min(r.settings.SessionBudget, belowAnyCap) - request}
	return budget.spend(opening+closing) && !slices.ContainsFunc(candidates, func(c candidate) bool { return !budget.spend(note(c.Lesson)) })
}

func (r *Recaller) importance(c candidate, scenes []string) float64 {
	worth := c.Salience + c.lift
	if c.Scene != lesson.General && slices.Contains(scenes, c.Scene) {
		worth += 0.1
	}
	if c.Severity == lesson.Critical {
		worth += 0.2
	}
	switch {
	case c.Pinned:
		worth += 2
	case r.canWait(c.need):
		worth -= 3
	case c.need != cue.Needed && c.Type == lesson.Preference:
		// More often than other lessons, a preference holds for all work.
		worth -= 0.05
	case c.need != cue.Needed:
		worth -= 0.15
	}
	return worth
}

// describeWork words what the project is doing now. A trunk's name says nothing.
func describeWork(branch string, changed []string) string {
	if branch == "main" || branch == "master" {
		branch = ""
	}
	return strings.NewReplacer("/", " ", ".", " ").Replace(strings.TrimSpace(branch + " " + strings.Join(changed, " ")))
}
