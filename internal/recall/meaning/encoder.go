// Package meaning gives texts their vectors, and keeps those of each store current.
package meaning

import (
	"errors"

	"rlhf/internal/embed"
	"rlhf/internal/embed/model"
	"rlhf/internal/store"
)

// Encoder is the model, opened on first use. After any failure it counts as
// absent, and search goes on by keyword.
type Encoder struct {
	opened bool
	model  *embed.Model
	err    error
	// ready holds vectors that were computed ahead, outside the store's lock.
	ready map[input][]float32
	// The last query is kept, because one prompt is searched and classified.
	query *query
	// expected wait for the vectors of texts that are about to be stored.
	expected map[string]func() []float32
	// cache is the store that keeps the vectors of recent queries.
	cache *store.Store
	files map[*store.Store]*files
}

type input struct {
	text string
	as   embed.Kind
}

// New returns an encoder that has opened nothing yet.
func New(cache *store.Store) *Encoder {
	return &Encoder{cache: cache, files: map[*store.Store]*files{}}
}

// Absent returns an encoder with no model.
func Absent() *Encoder { return &Encoder{opened: true, err: model.ErrMissing} }

// Close releases the model and the vectors.
func (e *Encoder) Close() (err error) {
	for s := range e.files {
		err = errors.Join(err, e.Release(s))
	}
	if e.model == nil {
		return err
	}
	e.finishQuery()
	for _, wait := range e.expected {
		wait()
	}
	return errors.Join(err, e.model.Close())
}

const maxReady = 4096

// usable returns the model, or nil.
func (e *Encoder) usable() *embed.Model {
	if !e.opened {
		e.opened = true
		e.model, e.err = model.Open()
	}
	if e.err != nil {
		return nil
	}
	return e.model
}

// prepare computes the vectors that will be asked for, on all cores.
func (e *Encoder) prepare(texts []string, as embed.Kind) {
	if len(texts) == 0 || e.usable() == nil {
		return
	}
	var all [][]float32
	all, e.err = e.model.EncodeAll(texts, as)
	for i, vector := range all {
		e.ready[input{texts[i], as}] = vector
	}
}

// ExpectPassage starts on the vector of a lesson that is about to be stored, while the caller stores it.
func (e *Encoder) ExpectPassage(text string) {
	model := e.usable()
	if model == nil || e.expected[text] != nil {
		return
	}
	var vector []float32
	wait := ahead(func() { vector, _ = model.Encode(text, embed.Passage) }) // without it, Passage tries again
	if e.expected == nil {
		e.expected = map[string]func() []float32{}
	}
	e.expected[text] = func() []float32 { wait(); return vector }
}

// Passage returns a stored text's vector, or nil with no usable model.
func (e *Encoder) Passage(text string) []float32 { return e.vector(text, embed.Passage) }

func (e *Encoder) vector(text string, as embed.Kind) []float32 {
	if vector, ok := e.ready[input{text, as}]; ok || e.usable() == nil {
		return vector
	}
	var vector []float32
	if vector, e.err = e.model.Encode(text, as); e.ready == nil || len(e.ready) > maxReady {
		e.ready = map[input][]float32{}
	}
	e.ready[input{text, as}] = vector
	return vector
}

// Name names the model in use, or is empty.
func (e *Encoder) Name() string {
	if e.usable() == nil {
		return ""
	}
	return e.model.Name()
}

// Multilingual reports whether the model in use reads other languages than English.
func (e *Encoder) Multilingual() bool { return e.usable() != nil && e.model.Multilingual() }

// Fault returns why a model that is installed went unused, if it did.
func (e *Encoder) Fault() error {
	if errors.Is(e.err, model.ErrMissing) {
		return nil
	}
	return e.err
}

// Verify reads the whole model, and says why it cannot be used.
func (e *Encoder) Verify() error {
	if e.usable() != nil {
		e.err = e.model.Verify()
	}
	return e.err
}

// Embed returns the vectors of some texts, on all cores.
func (e *Encoder) Embed(texts []string, as embed.Kind) (all [][]float32, _ error) {
	if e.usable() != nil {
		all, e.err = e.model.EncodeAll(texts, as)
	}
	return all, e.err
}

// vectorPath has the model's id in it, so that two models' vectors never mix.
func (e *Encoder) vectorPath(s *store.Store, name string) string {
	return s.Path(store.IndexDir + "/" + name + "-" + e.model.ID() + ".vectors")
}
