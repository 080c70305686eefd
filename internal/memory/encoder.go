package memory

import (
	"errors"

	"rlhf/internal/embed"
	"rlhf/internal/embed/model"
	"rlhf/internal/embed/vectors"
	"rlhf/internal/recall"
	"rlhf/internal/store"
)

// encoder is the model, opened on first use and shared by both stores. After
// any failure it counts as absent, and search goes on by keyword.
type encoder struct {
	opened bool
	model  *embed.Model
	err    error
	// ready holds vectors that were computed ahead, outside the store's lock.
	ready map[string][]float32
	// The last query is kept, because one prompt is searched and classified.
	query       string
	queryVector []float32
	queryCached bool
}

const maxReady = 4096

// usable returns the model, or nil.
func (e *encoder) usable() *embed.Model {
	if !e.opened {
		e.opened = true
		e.model, e.err = model.Open()
	}
	if e.err != nil {
		return nil
	}
	return e.model
}

func (e *encoder) close() error {
	if e.model == nil {
		return nil
	}
	return e.model.Close()
}

// prepare computes the vectors that passage will be asked for, on all cores.
func (e *encoder) prepare(texts []string) {
	if e.ready = nil; len(texts) == 0 || e.usable() == nil {
		return
	}
	var all [][]float32
	all, e.err = e.model.EncodeAll(texts, embed.Passage)
	e.ready = make(map[string][]float32, len(all))
	for i, vector := range all {
		e.ready[texts[i]] = vector
	}
}

// passage returns a stored text's vector, or nil with no usable model.
func (e *encoder) passage(text string) []float32 {
	if vector, ok := e.ready[text]; ok || e.usable() == nil {
		return vector
	}
	var vector []float32
	if vector, e.err = e.model.Encode(text, embed.Passage); e.ready == nil || len(e.ready) > maxReady {
		e.ready = map[string][]float32{}
	}
	e.ready[text] = vector
	return vector
}

// ModelName names the model in use, or is empty.
func (s *Service) ModelName() string {
	if s.encoder.usable() == nil {
		return ""
	}
	return s.encoder.model.Name()
}

// ModelFault returns why a model that is installed went unused, if it did.
func (s *Service) ModelFault() error {
	if errors.Is(s.encoder.err, model.ErrMissing) {
		return nil
	}
	return s.encoder.err
}

// VerifyModel reads the whole model, and says why it cannot be used.
func (s *Service) VerifyModel() error {
	if s.encoder.usable() != nil {
		s.encoder.err = s.encoder.model.Verify()
	}
	return s.encoder.err
}

// Embed returns the vectors that these texts have in the index.
func (s *Service) Embed(texts []string) ([][]float32, error) {
	if s.encoder.usable() == nil {
		return nil, s.encoder.err
	}
	return s.encoder.model.EncodeAll(texts, embed.Passage)
}

// QueryVector returns the vector that the index is searched with for a text.
func (s *Service) QueryVector(text string) ([]float32, error) {
	embedding := s.embedQuery(recall.Ask(text))
	if embedding == nil {
		return nil, s.encoder.err
	}
	return recall.Aim(s.ModelName(), embedding), nil
}

// embedQuery returns nil with no usable model.
func (s *Service) embedQuery(asked string) []float32 {
	e := s.encoder
	if e.usable() == nil {
		return nil
	}
	if e.queryVector == nil || e.query != asked {
		cache := vectors.OpenCache(s.vectorPath("queries"))
		defer cache.Close()
		e.query = asked
		e.queryVector, e.queryCached, e.err = cache.Fetch(asked, func() ([]float32, error) { return e.model.Encode(asked, embed.Query) })
	}
	return e.queryVector
}

// vectorPath has the model's id in it, so that two models' vectors never mix.
func (s *Service) vectorPath(name string) string {
	return s.store.Path(store.IndexDir + "/" + name + "-" + s.encoder.model.ID() + ".vectors")
}
