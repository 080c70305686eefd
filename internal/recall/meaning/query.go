package meaning

import (
	"sync"

	"rlhf/internal/boot/stack"
	"rlhf/internal/embed"
	"rlhf/internal/embed/vectors"
)

// query is a text on its way to a vector.
type query struct {
	text string
	// fetch does the work once, on whichever goroutine calls first, and sets the fields below.
	fetch  func()
	vector []float32
	cached bool
	err    error
	// used is set once a caller has taken the vector.
	used bool
}

func (e *Encoder) queryFor(asked string) *query {
	if e.query.is(asked) {
		return e.query
	}
	e.query.finish()
	q, model, cache := &query{text: asked}, e.model, vectors.OpenCache(e.vectorPath(e.cache, "queries"))
	q.fetch = sync.OnceFunc(func() {
		defer cache.Close()
		q.vector, q.cached, q.err = cache.Fetch(asked, func() ([]float32, error) { return model.Encode(asked, embed.Query) })
	})
	e.query = q
	return q
}

func (q *query) is(text string) bool { return q != nil && q.text == text }

// finish waits until the model is no longer read.
func (q *query) finish() {
	if q != nil {
		q.fetch()
	}
}

// Expect starts on the vector that Query will be asked for, while the caller does something else.
func (e *Encoder) Expect(asked string) {
	if e.usable() == nil || e.query.is(asked) {
		return
	}
	q := e.queryFor(asked)
	go func() {
		defer func() { _ = recover() }() // fetch panics again for its next caller, who can fail open
		stack.Grow()
		q.fetch()
	}()
}

// Query returns nil with no usable model.
func (e *Encoder) Query(asked string) []float32 {
	if e.usable() == nil {
		return nil
	}
	q := e.queryFor(asked)
	q.fetch()
	q.used, e.err = true, q.err
	return q.vector
}

// Cached reports whether the last query's vector came from the cache; nil if there was none.
func (e *Encoder) Cached() *bool {
	if e.query == nil || !e.query.used || e.query.vector == nil {
		return nil
	}
	return new(e.query.cached)
}
