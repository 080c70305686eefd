package main

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	encoder "rlhf/internal/embed"
	"rlhf/internal/english"
	"rlhf/internal/recall"
	"rlhf/internal/words"
)

//go:embed *.tsv *.txt
var files embed.FS

// folds is the number of groups of fields that are held out in turn.
const folds = 3

type kind int

const (
	lexical   kind = iota // shares a term with its lesson
	semantic              // shares none
	unrelated             // chatter or a general question
	errand                // a coding task that no lesson bears on
	elsewhere             // belongs to a lesson that the store lacks
	kinds
)

type text struct {
	words  string
	fold   int
	vector []float32
}

type request struct {
	text
	kind kind
	// lesson is nil if no lesson bears on the request.
	lesson *text
}

type corpus struct {
	lessons  []*text
	requests []*request
}

// readCorpus reads a lesson and its requests from each line of a field's
// .tsv file, and a request with no lesson from each line of the .txt files.
func readCorpus() (corpus, error) {
	var c corpus
	fields, err := fs.Glob(files, "*.tsv")
	if err != nil {
		return c, err
	}
	for field, name := range append(fields, "unrelated.txt", "errands.txt") {
		content, err := files.ReadFile(name)
		if err != nil {
			return c, err
		}
		for i, line := range strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
			switch name {
			case "unrelated.txt":
				c.requests = append(c.requests, &request{text: text{words: line, fold: i % folds}, kind: unrelated})
			case "errands.txt":
				c.requests = append(c.requests, &request{text: text{words: line, fold: i % folds}, kind: errand})
			default:
				c.add(strings.Split(line, "\t"), field%folds)
			}
		}
	}
	return c, nil
}

func (c *corpus) add(cells []string, fold int) {
	lesson := &text{words: cells[0], fold: fold}
	c.lessons = append(c.lessons, lesson)
	terms := words.Terms(lesson.words)
	for _, cell := range cells[1:] {
		r := &request{text: text{words: cell, fold: fold}, kind: semantic, lesson: lesson}
		if slices.ContainsFunc(words.Terms(cell), func(term string) bool { return slices.Contains(terms, term) }) {
			r.kind = lexical
		}
		c.requests = append(c.requests, r)
	}
}

// only returns the part of the corpus in the folds that are wanted.
func (c corpus) only(wanted func(fold int) bool) corpus {
	return corpus{
		slices.DeleteFunc(slices.Clone(c.lessons), func(t *text) bool { return !wanted(t.fold) }),
		slices.DeleteFunc(slices.Clone(c.requests), func(r *request) bool { return !wanted(r.fold) }),
	}
}

func (c corpus) encode(model *encoder.Model) error {
	for _, r := range c.requests {
		var err error
		if r.vector, err = model.Encode(recall.Ask(english.Read(r.words)), encoder.Query); err != nil {
			return err
		}
	}
	return encodeLessons(model, c.lessons)
}

func encodeLessons(model *encoder.Model, lessons []*text) error {
	vectors, err := model.EncodeAll(wordsOf(lessons), encoder.Passage)
	for i, vector := range vectors {
		lessons[i].vector = vector
	}
	return err
}

func wordsOf(texts []*text) []string {
	all := make([]string, len(texts))
	for i, t := range texts {
		all[i] = t.words
	}
	return all
}
