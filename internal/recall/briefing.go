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
)

// Salient returns the most salient lessons of a scene, or of any scene.
func (r *Recaller) Salient(scene string, limit int) ([]memory.Entry, error) {
	return r.salient(limit, func(holder *memory.Store) ([]lesson.Lesson, error) { return holder.MostSalient(scene, limit) })
}

func (r *Recaller) salient(limit int, from func(*memory.Store) ([]lesson.Lesson, error)) ([]memory.Entry, error) {
	entries, overrider := []memory.Entry{}, r.mem.Overriders()
	for _, holder := range r.mem.Stores() {
		lessons, err := from(holder)
		if err != nil {
			return nil, err
		}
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

// AskGit starts finding the changed files, which takes longer than all the
// rest of a Briefing. Calling it before catching up lets the two overlap.
func (r *Recaller) AskGit(ctx context.Context) {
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

// neededAtStart returns the most salient lessons of each need, as far as the limit leaves room for them.
func (r *Recaller) neededAtStart(limit int) (entries []memory.Entry, _ error) {
	for _, need := range []cue.Need{cue.Needed, cue.Useful, cue.Comes, cue.Enforced} {
		room := limit
		if r.canWait(need) {
			room -= len(entries)
		}
		if room <= 0 {
			break
		}
		more, err := r.salient(room, func(holder *memory.Store) ([]lesson.Lesson, error) { return holder.MostSalientWith(need, room) })
		if err != nil {
			return nil, err
		}
		entries = append(entries, slices.DeleteFunc(more, func(e memory.Entry) bool { return indexOf(entries, e.ID) >= 0 })...)
	}
	return entries, nil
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
	r.AskGit(ctx)
	limit := min(maxBriefed, r.settings.SessionBudget/shortNote+1)
	entries, err := r.neededAtStart(limit)
	if err != nil {
		return nil, err
	}
	branch := r.mem.Project.Branch()
	branchScene := r.mem.Labels.Label(describeWork(branch, nil), lesson.None).Scene
	work := describeWork(branch, r.changedFiles())
	weak := 0.15
	hits, err := r.search(Query{Text: work, Limit: limit/4 + 1, Threshold: &weak, KeywordOnly: true}, r.byWording)
	if err != nil {
		return nil, err
	}
	lift := map[string]float64{}
	for _, hit := range hits {
		if lift[hit.ID] = hit.Score; indexOf(entries, hit.ID) < 0 {
			entries = append(entries, hit.Entry)
		}
	}
	scene := r.mem.Labels.Label(work, lesson.None).Scene
	importance := func(e memory.Entry) float64 {
		worth := e.Salience + lift[e.ID]
		if e.Scene != lesson.General && (e.Scene == scene || e.Scene == branchScene) {
			worth += 0.1
		}
		if e.Severity == lesson.Critical {
			worth += 0.2
		}
		switch need := cue.NeedAtStart(e.Lesson); {
		case e.Pinned:
			worth += 2
		case r.canWait(need):
			worth -= 3
		case need != cue.Needed && e.Type == lesson.Preference:
			// More often than other lessons, a preference holds for all work.
			worth -= 0.05
		case need != cue.Needed:
			worth -= 0.15
		}
		return worth
	}
	worth := make(map[string]float64, len(entries))
	for _, entry := range entries {
		worth[entry.ID] = importance(entry)
	}
	slices.SortStableFunc(entries, func(a, b memory.Entry) int { return cmp.Compare(worth[b.ID], worth[a.ID]) })
	lessons := make([]lesson.Lesson, len(entries))
	for i, entry := range entries {
		lessons[i] = entry.Lesson
	}
	return welcomeAtStart(lessons), nil
}

// describeWork words what the project is doing now. A trunk's name says nothing.
func describeWork(branch string, changed []string) string {
	if branch == "main" || branch == "master" {
		branch = ""
	}
	return strings.NewReplacer("/", " ", ".", " ").Replace(strings.TrimSpace(branch + " " + strings.Join(changed, " ")))
}
