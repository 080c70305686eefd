package memory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"rlhf/internal/embed/vectors"
	"rlhf/internal/lesson"
	"rlhf/internal/recall"
	"rlhf/internal/store"
)

// Query asks for what bears on some text.
type Query struct {
	Text  string
	Limit int
	// Threshold, if set, replaces that of the settings.
	Threshold *float64
	// KeywordOnly leaves the model alone.
	KeywordOnly bool
}

func (s *Service) threshold(query Query) float64 {
	if given := cmp.Or(query.Threshold, s.Config.Threshold); given != nil {
		return *given
	}
	return recall.DefaultThreshold
}

// Hit is a lesson that a query found.
type Hit struct {
	Entry
	recall.Match
}

// Search returns the relevant lessons of both stores, best first.
func (s *Service) Search(query Query) ([]Hit, error) {
	started := time.Now()
	hits, err := s.search(query)
	if err == nil {
		s.noteQuery(query, len(hits), time.Since(started))
	}
	return hits, err
}

func (s *Service) search(query Query) ([]Hit, error) {
	hits := []Hit{}
	for _, holder := range s.readable() {
		if holder.store.ActiveLessons() == 0 {
			continue
		}
		var file *vectors.File
		if !query.KeywordOnly {
			file = holder.lessonVectors()
		}
		matches, err := s.rank(query, holder.store.Lessons(), file)
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			l, err := holder.store.LessonAt(match.Row)
			if err != nil && !errors.Is(err, lesson.ErrNotFound) {
				return nil, err
			}
			match = verified(match, file, l.Wording())
			known := slices.ContainsFunc(hits, func(hit Hit) bool { return hit.ID == l.ID })
			if l.Status == lesson.Active && match.Score >= s.threshold(query) && !known {
				hits = append(hits, Hit{holder.entry(l), match})
			}
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	return hits[:min(len(hits), query.Limit)], nil
}

// rank returns a corpus's matches above the threshold. file may be nil.
func (s *Service) rank(query Query, corpus store.Corpus, file *vectors.File) ([]recall.Match, error) {
	asked := recall.Ask(query.Text)
	keywords, err := recall.SearchKeywords(corpus, asked)
	if err != nil {
		return nil, err
	}
	scale := recall.Scale{KeywordWeight: s.Config.KeywordWeight, VectorWeight: s.Config.VectorWeight}
	var similarities []float32
	if file != nil && scale.VectorWeight > 0 && asked != "" {
		if embedding := s.embedQuery(asked); embedding != nil {
			_, _, last := corpus.Size()
			scale.Model = s.ModelName()
			if similarities, err = file.Scan(recall.Aim(scale.Model, embedding), 0, last); err != nil {
				return nil, err
			}
		}
	}
	matches := scale.Rank(asked, keywords, similarities, query.Limit)
	return slices.DeleteFunc(matches, func(match recall.Match) bool { return match.Score < s.threshold(query) }), nil
}

// verified falls back on the keyword score where the vector is not that of
// the text as it is now.
func verified(match recall.Match, file *vectors.File, text string) recall.Match {
	if match.Similarity != 0 {
		if _, current := file.Get(match.Row, text); !current {
			return recall.Match{Row: match.Row, Score: match.Keyword, Keyword: match.Keyword}
		}
	}
	return match
}

// FeedbackHit is a piece of feedback that a query found.
type FeedbackHit struct {
	lesson.Feedback
	recall.Match
}

// SearchFeedback returns the project's relevant raw feedback, best first.
func (s *Service) SearchFeedback(ctx context.Context, query Query) ([]FeedbackHit, error) {
	corpus, err := s.store.SearchableFeedback(ctx)
	if err != nil {
		return nil, err
	}
	var file *vectors.File
	if _, _, last := corpus.Size(); last > 0 && s.encoder.usable() != nil {
		file = vectors.Open(s.vectorPath("feedback"))
		defer file.Close()
		if err := s.embedFeedback(ctx, file, last); err != nil && !store.IsReadOnly(err) {
			return nil, err
		}
	}
	matches, err := s.rank(query, corpus, file)
	if err != nil {
		return nil, err
	}
	hits := []FeedbackHit{}
	for _, match := range matches {
		feedback, _, err := s.store.FeedbackAt(match.Row)
		if err != nil {
			return nil, err
		}
		if match = verified(match, file, feedback.Text); match.Score >= s.threshold(query) {
			hits = append(hits, FeedbackHit{feedback, match})
		}
	}
	return hits, nil
}
