package recall

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"rlhf/internal/config"
	"rlhf/internal/english"
	"rlhf/internal/lesson"
	"rlhf/internal/memory"
	"rlhf/internal/recall/meaning"
	"rlhf/internal/store/search"
)

// These were set on real prompts; see docs/internals/search.md.
const (
	// wordWorth is what one rare word in common adds to a similarity.
	wordWorth = 0.08
	// wordChance is to keywords alone what a lens's Chance is to a model.
	wordChance = 1.15
	// chanceSize is the size of store that the chances are true of.
	chanceSize = 120
	// A larger store comes nearer to any prompt: by these powers of the
	// logarithm of its size.
	meaningGrowth, wordGrowth = 0.7, 0.6
	// usualLength is the number of terms in a lesson with five requests. A word
	// counts for more in a lesson with none, whatever else the store holds.
	usualLength = 27
)

const (
	// shortlist is how many lessons are read and compared request by request.
	shortlist = 16
	// promise is the part of the bar that a lesson must reach by its centre to be read.
	promise = 0.5
)

// weighing is the evidence for one prompt in one store.
type weighing struct {
	keywords Keywords
	// meaning is the zero value with no model.
	meaning meaning.Comparison
	// wordShare and meaningShare are 1 at the default weights.
	wordShare, meaningShare float64
	// crowd is 1 for a store of chanceSize.
	crowd float64
}

// byCue returns the lessons of a store whose wording or sample requests are
// nearer to a prompt than chance would bring them. One may be there twice.
func (r *Recaller) byCue(query Query, holder *memory.Store) ([]Hit, error) {
	m := cmp.Or(query.Message, english.ReadTyped(query.Text))
	asked := Ask(m)
	whole, wholeErr := r.nearTo(asked, query, holder)
	part, err := r.nearTo(requestBeside(m, asked), query, holder)
	return append(whole, part...), errors.Join(wholeErr, err)
}

func (r *Recaller) nearTo(asked string, query Query, holder *memory.Store) (hits []Hit, _ error) {
	if asked == "" {
		return nil, nil
	}
	w, err := r.weigh(asked, holder, !query.KeywordOnly)
	if err != nil {
		return nil, err
	}
	named, err := namedRows(holder.Lessons(), asked)
	if err != nil {
		return nil, err
	}
	least := r.threshold(query)
	for _, row := range w.candidates(named, max(shortlist, query.Limit), least) {
		isNamed := w.wordShare > 0 && slices.Contains(named, row)
		if !isNamed && w.fallsShort(row, least) {
			continue
		}
		l, err := holder.LessonAt(row)
		if errors.Is(err, lesson.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		match, err := w.match(row, l)
		if err != nil {
			return nil, err
		}
		if isNamed {
			match.Score = max(match.Score, exactFloor)
		}
		if match.Score >= least {
			hits = append(hits, Hit{holder.Entry(l), match})
		}
	}
	return hits, nil
}

func (r *Recaller) weigh(asked string, holder *memory.Store, withModel bool) (w weighing, err error) {
	total := cmp.Or(r.settings.KeywordWeight+r.settings.VectorWeight, 1)
	w.wordShare = r.settings.KeywordWeight / total / config.DefaultKeywordWeight
	w.meaningShare = r.settings.VectorWeight / total / config.DefaultVectorWeight
	w.crowd = math.Log(float64(r.mem.ActiveLessons()+padding)) / math.Log(chanceSize+padding)
	corpus := holder.WithRequests()
	compared := func() (meaning.Comparison, error) { return meaning.Comparison{}, nil }
	if withModel && w.meaningShare != 0 && r.understands(asked) {
		if samples, embedding := r.encoder.Samples(holder), r.encoder.Query(asked); samples != nil && embedding != nil {
			_, _, last := corpus.Size()
			compared = samples.Compare(embedding, last)
		}
	}
	var wordsErr error
	w.keywords, wordsErr = scoreKeywords(corpus, search.QueryTerms(asked), usualLength)
	w.meaning, err = compared()
	return w, errors.Join(wordsErr, err)
}

// understands is false for an English model and another language, all of whose texts it puts close together.
func (r *Recaller) understands(asked string) bool {
	return !english.IsForeign(asked) || r.encoder.Multilingual()
}

// candidates returns the rows that may reach a score, without reading any lesson.
func (w weighing) candidates(named []uint32, limit int, least float64) []uint32 {
	byWords, byBoth, meaningBar := w.wordBar(), w.wordShare*wordWorth, w.meaningBar()
	needed := promise * math.Sqrt(least/max(1-least, 1e-9)/odds)
	promises := make([]float32, len(w.keywords.scores))
	for row := range promises {
		words := w.keywords.rareWords(uint32(row))
		reach := words / byWords
		if row < len(w.meaning.ToCentres) && w.meaning.ToCentres[row] != 0 {
			reach = (w.meaningShare*float64(w.meaning.ToCentres[row]) + byBoth*words) / meaningBar
		}
		if reach >= needed {
			promises[row] = float32(reach)
		}
	}
	rows := slices.Concat(search.Top(promises, limit), named[max(0, len(named)-limit):])
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (w weighing) wordBar() float64    { return wordChance * math.Pow(w.crowd, wordGrowth) }
func (w weighing) meaningBar() float64 { return w.meaning.Chance * math.Pow(w.crowd, meaningGrowth) }

// fallsShort reports that match would give less than a score, which spares reading the lesson.
func (w weighing) fallsShort(row uint32, least float64) bool {
	words := w.keywords.rareWords(row)
	if overBar(words, w.wordBar()) >= least {
		return false
	}
	ceiling, err := w.meaning.Ceiling(row)
	return err == nil && (w.meaning.ToCentres == nil || w.byBoth(ceiling, words) < least)
}

func (w weighing) byBoth(similarity, words float64) float64 {
	return overBar(w.meaningShare*similarity+w.wordShare*wordWorth*words, w.meaningBar())
}

func (w weighing) match(row uint32, l lesson.Lesson) (Match, error) {
	words := w.keywords.rareWords(row)
	match := Match{Row: row, Keyword: overBar(words, w.wordBar())}
	similarity, request, known, err := w.meaning.Similarity(row, l)
	if match.Score = match.Keyword; known {
		match.Similarity, match.Request, match.Vector = similarity, request, overBar(similarity, w.meaningBar())
		match.Score = w.byBoth(similarity, words)
	}
	return match, err
}

const odds = DefaultThreshold / (1 - DefaultThreshold)

// overBar scores evidence so that the bar is the default threshold.
func overBar(evidence, bar float64) float64 { return level(evidence, bar/math.Sqrt(odds)) }
