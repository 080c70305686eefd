package meaning

import (
	"errors"
	"slices"
	"strings"

	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/lesson"
	"rlhf/internal/recall/lens"
	"rlhf/internal/store/search"
)

// samplesKept is how many vectors a lesson has for itself and its requests.
// Requests beyond them count through the centre alone.
const samplesKept = 8

// Samples holds what prompts are compared with, as the model's lens shows it.
type Samples struct {
	lens lens.Lens
	// centres has a slot for each lesson, so that one scan finds the candidates.
	centres *vectors.File
	// each has samplesKept slots for each lesson that has requests.
	each *vectors.File
}

func (s *Samples) close() error { return errors.Join(s.centres.Close(), s.each.Close()) }

// signature is all that a lesson's vectors are made from.
func signature(l lesson.Lesson) string {
	return strings.Join(append([]string{l.Wording()}, l.Requests()...), "\n")
}

func (s *Samples) has(row uint32, l lesson.Lesson) bool {
	_, current := s.centres.Get(row, signature(l))
	if current && len(l.Requests()) > 0 {
		_, current = s.each.Get(row*samplesKept, signature(l))
	}
	return current
}

// put takes the embeddings of a lesson's wording and then of its requests.
func (s *Samples) put(row uint32, l lesson.Lesson, embeddings [][]float32) error {
	focused := make([][]float32, len(embeddings))
	for i, embedding := range embeddings {
		focused[i] = s.lens.Focus(embedding)
	}
	centre := lens.Centre(focused...)
	if len(focused) > 1 {
		if err := s.each.Put(row*samplesKept, signature(l), search.Ends(focused, samplesKept)...); err != nil {
			return err
		}
	}
	return s.centres.Put(row, signature(l), centre)
}

// Comparison is a prompt held against the lessons of one store.
type Comparison struct {
	samples *Samples
	prompt  []float32
	// ToCentres is the cosine to each lesson's centre, by row; exactly 0 if it has none.
	ToCentres []float32
	// Chance is that of the model's lens.
	Chance float64
}

// Compare starts to hold a prompt's embedding against the rows up to last. The
// caller must take the result before any other use of the samples.
func (s *Samples) Compare(embedding []float32, last uint32) (result func() (Comparison, error)) {
	c := Comparison{samples: s, Chance: s.lens.Chance}
	var err error
	wait := ahead(func() {
		c.prompt = s.lens.Focus(embedding)
		c.ToCentres, err = s.centres.Scan(c.prompt, 0, last)
	})
	return func() (Comparison, error) {
		wait()
		return c, err
	}
}

// Ceiling is the most that Similarity can be for a row, whatever lesson is there.
func (c Comparison) Ceiling(row uint32) (float64, error) {
	if int(row) >= len(c.ToCentres) {
		return 0, nil
	}
	cosines, err := c.samples.each.Scan(c.prompt, row*samplesKept, (row+1)*samplesKept-1)
	centre := c.ToCentres[row]
	return float64(centre+max(centre, slices.Max(cosines))) / 2, err
}

// Similarity is half the cosine to a lesson's centre, and half that to the
// nearest of its wording and requests. It names the request, if one is nearest.
// known is false if the lesson has no vectors for its present words.
func (c Comparison) Similarity(row uint32, l lesson.Lesson) (similarity float64, request string, known bool, _ error) {
	if int(row) >= len(c.ToCentres) || !c.samples.has(row, l) {
		return 0, "", false, nil
	}
	if len(l.Requests()) == 0 {
		return float64(c.ToCentres[row]), "", true, nil
	}
	texts := search.Ends(append([]string{""}, l.Requests()...), samplesKept)
	cosines, err := c.samples.each.Scan(c.prompt, row*samplesKept, row*samplesKept+uint32(len(texts))-1)
	best := slices.Max(cosines)
	return float64(c.ToCentres[row]+best) / 2, texts[slices.Index(cosines, best)], true, err
}

// embeddings returns what put takes, or nil if the model fails.
func (e *Encoder) embeddings(wording []float32, l lesson.Lesson) [][]float32 {
	all := [][]float32{wording}
	for _, request := range l.Requests() {
		all = append(all, e.vector(request, embed.Query))
	}
	if e.err != nil {
		return nil
	}
	return all
}
