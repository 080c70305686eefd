package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"rlhf/internal/config"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/store"
)

// Recaller finds lessons. It changes none.
type Recaller struct {
	mem      *memory.Reader
	encoder  *meaning.Encoder
	settings config.Config
	// searches wait for Close.
	searches []queryMetric
	// changedFiles waits for the answer that askGit asked for.
	changedFiles func() []string
}

// New returns a Recaller. Call Close after it.
func New(mem *memory.Reader, encoder *meaning.Encoder, settings config.Config) *Recaller {
	return &Recaller{mem: mem, encoder: encoder, settings: settings}
}

// QueryVector returns the vector that the lessons are searched with for a text.
func (r *Recaller) QueryVector(text string) ([]float32, error) {
	embedding := r.encoder.Query(Ask(english.ReadTyped(text)))
	if embedding == nil {
		return nil, r.encoder.Verify()
	}
	return Aim(r.encoder.Name(), embedding), nil
}

// Query asks for what bears on some text.
type Query struct {
	Text string
	// Message is Text as parsed, if the caller has that already.
	Message *english.Message
	Limit   int
	// Scene, if set, leaves out the lessons of others before Limit applies.
	Scene string
	// Threshold, if set, replaces that of the settings.
	Threshold *float64
	// KeywordOnly leaves the model alone.
	KeywordOnly bool
}

func (r *Recaller) threshold(query Query) float64 {
	if given := cmp.Or(query.Threshold, r.settings.Threshold); given != nil {
		return *given
	}
	return DefaultThreshold
}

// Hit is a lesson that a query found.
type Hit struct {
	memory.Entry
	Match
}

// Search returns the relevant lessons of all stores, best first. Somebody has
// asked, so it is more generous than Volunteer.
func (r *Recaller) Search(query Query) ([]Hit, error) {
	started := time.Now()
	hits, err := r.search(query, r.byWording, r.byRequests)
	if err == nil {
		r.noteQuery(query, len(hits), time.Since(started))
	}
	return hits, err
}

// finder is one way to find the lessons of a store that reach the threshold.
type finder func(Query, *memory.Store) ([]Hit, error)

// search gives a lesson its best score in the first store that has it.
func (r *Recaller) search(query Query, finders ...finder) ([]Hit, error) {
	hits, overrider := []Hit{}, r.mem.Overriders()
	for _, holder := range r.mem.Stores() {
		if holder.ActiveLessons() == 0 {
			continue
		}
		var found []Hit
		for _, find := range finders {
			more, err := find(query, holder)
			if err != nil {
				return nil, err
			}
			found = append(found, more...)
		}
		for _, hit := range bestFirst(found) {
			known := slices.ContainsFunc(hits, func(other Hit) bool { return other.ID == hit.ID })
			if hit.Status == lesson.Active && query.admits(hit.Lesson) && !known && overrider(holder, hit.Lesson) == "" {
				hits = append(hits, hit)
			}
		}
	}
	return bestFirst(hits)[:min(len(hits), query.Limit)], nil
}

func (q Query) admits(l lesson.Lesson) bool { return q.Scene == "" || l.Scene == q.Scene }

func bestFirst(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits
}

// byRequests adds to a search what only a lesson's sample requests lead to.
func (r *Recaller) byRequests(query Query, holder *memory.Store) ([]Hit, error) {
	hits, err := r.byCue(query, holder)
	return slices.DeleteFunc(hits, func(hit Hit) bool { return len(hit.Requests()) == 0 }), err
}

func (r *Recaller) byWording(query Query, holder *memory.Store) (hits []Hit, _ error) {
	var file *vectors.File
	if !query.KeywordOnly {
		file = r.encoder.Lessons(holder)
	}
	ranked := query
	if query.Scene != "" {
		ranked.Limit = holder.ActiveLessons()
	}
	matches, err := r.rank(ranked, holder.Lessons(), file)
	if err != nil {
		return nil, err
	}
	for _, match := range matches {
		l, err := holder.LessonAt(match.Row)
		if err != nil && !errors.Is(err, lesson.ErrNotFound) {
			return nil, err
		}
		if match = verified(match, file, l.Wording()); query.admits(l) && match.Score >= r.threshold(query) {
			hits = append(hits, Hit{holder.Entry(l), match})
		}
		if len(hits) == query.Limit {
			break
		}
	}
	return hits, nil
}

// rank returns a corpus's matches above the threshold. file may be nil.
func (r *Recaller) rank(query Query, corpus store.Corpus, file *vectors.File) ([]Match, error) {
	asked := Ask(cmp.Or(query.Message, english.ReadTyped(query.Text)))
	keywords, err := SearchKeywords(corpus, asked)
	if err != nil {
		return nil, err
	}
	scale := Scale{KeywordWeight: r.settings.KeywordWeight, VectorWeight: r.settings.VectorWeight}
	var similarities []float32
	if file != nil && scale.VectorWeight > 0 && asked != "" && r.understands(asked) {
		if embedding := r.encoder.Query(asked); embedding != nil {
			_, _, last := corpus.Size()
			scale.Model = r.encoder.Name()
			if similarities, err = file.Scan(Aim(scale.Model, embedding), 0, last); err != nil {
				return nil, err
			}
		}
	}
	matches := scale.Rank(keywords, similarities, query.Limit)
	return slices.DeleteFunc(matches, func(match Match) bool { return match.Score < r.threshold(query) }), nil
}

// verified falls back on the keyword score where the vector is not that of
// the text as it is now.
func verified(match Match, file *vectors.File, text string) Match {
	if match.Similarity != 0 {
		if _, current := file.Get(match.Row, text); !current {
			return Match{Row: match.Row, Score: match.Keyword, Keyword: match.Keyword}
		}
	}
	return match
}

// FeedbackHit is a piece of feedback that a query found.
type FeedbackHit struct {
	lesson.Feedback
	Match
}

// SearchFeedback returns the project's relevant raw feedback, best first.
func (r *Recaller) SearchFeedback(ctx context.Context, query Query) ([]FeedbackHit, error) {
	corpus, err := r.mem.Own.SearchableFeedback(ctx)
	if err != nil {
		return nil, err
	}
	_, _, last := corpus.Size()
	file, err := r.encoder.Feedback(ctx, r.mem.Own, last)
	if err != nil {
		return nil, err
	}
	if file != nil {
		defer file.Close()
	}
	matches, err := r.rank(query, corpus, file)
	if err != nil {
		return nil, err
	}
	hits := []FeedbackHit{}
	for _, match := range matches {
		feedback, _, err := r.mem.Own.FeedbackAt(match.Row)
		if err != nil {
			return nil, err
		}
		if match = verified(match, file, feedback.Text); match.Score >= r.threshold(query) {
			hits = append(hits, FeedbackHit{feedback, match})
		}
	}
	return hits, nil
}
