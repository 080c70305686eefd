package meaning

import (
	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
)

// query is a text on its way to a vector.
type query struct {
	text string
	// used is set once a caller has taken the vector.
	used bool
	// wait must come before any use of the fields below.
	wait   func()
	vector []float32
	cached bool
	err    error
}

// Expect starts on the vector that Query will be asked for, while the caller does something else.
func (e *Encoder) Expect(asked string) {
	if e.usable() == nil || e.query != nil && e.query.text == asked {
		return
	}
	e.finishQuery()
	q, model, cache := &query{text: asked}, e.model, vectors.OpenCache(e.vectorPath(e.cache, "queries"))
	q.wait = ahead(func() {
		defer cache.Close()
		q.vector, q.cached, q.err = cache.Fetch(asked, func() ([]float32, error) { return model.Encode(asked, embed.Query) })
	})
	e.query = q
}

// finishQuery returns once nothing reads the model.
func (e *Encoder) finishQuery() {
	if e.query != nil {
		e.query.wait()
	}
}

// Query returns nil with no usable model.
func (e *Encoder) Query(asked string) []float32 {
	if e.usable() == nil {
		return nil
	}
	e.Expect(asked)
	e.query.wait()
	e.query.used, e.err = true, e.query.err
	return e.query.vector
}

// Cached reports whether the last query's vector came from the cache; nil if there was none.
func (e *Encoder) Cached() *bool {
	if e.query == nil || !e.query.used || e.query.vector == nil {
		return nil
	}
	return new(e.query.cached)
}
