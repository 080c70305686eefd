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
	// changedFiles waits for the answer that AskGit asked for.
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

// Search returns the relevant lessons of both stores, best first.
func (r *Recaller) Search(query Query) ([]Hit, error) {
	started := time.Now()
	hits, err := r.search(query)
	if err == nil {
		r.noteQuery(query, len(hits), time.Since(started))
	}
	return hits, err
}

func (r *Recaller) search(query Query) ([]Hit, error) {
	hits, overrider := []Hit{}, r.mem.Overriders()
	for _, holder := range r.mem.Stores() {
		if holder.ActiveLessons() == 0 {
			continue
		}
		var file *vectors.File
		if !query.KeywordOnly {
			file = r.encoder.Lessons(holder)
		}
		ranked, enough := query, len(hits)+query.Limit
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
			if query.Scene != "" && len(hits) == enough {
				break
			}
			if query.Scene != "" && l.Scene != query.Scene {
				continue
			}
			match = verified(match, file, l.Wording())
			known := slices.ContainsFunc(hits, func(hit Hit) bool { return hit.ID == l.ID })
			if l.Status == lesson.Active && match.Score >= r.threshold(query) && !known && overrider(holder, l) == "" {
				hits = append(hits, Hit{holder.Entry(l), match})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(len(hits), query.Limit)], nil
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
	if file != nil && scale.VectorWeight > 0 && asked != "" {
		if embedding := r.encoder.Query(asked); embedding != nil {
			_, _, last := corpus.Size()
			scale.Model = r.encoder.Name()
			if similarities, err = file.Scan(Aim(scale.Model, embedding), 0, last); err != nil {
				return nil, err
			}
		}
	}
	matches := scale.Rank(asked, keywords, similarities, query.Limit)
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
