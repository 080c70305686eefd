package unigram

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Tokenizer is the content of a tokenizer.json.
type Tokenizer struct {
	added       []addedToken
	rules       []byte
	pieces      []piece
	unknown     int32
	first, last int32
}

type addedToken struct {
	special
	Normalized bool `json:"normalized"`
	SingleWord bool `json:"single_word"`
}

type piece struct {
	text  string
	score float64
	id    int32
}

// description is the layout of a tokenizer.json.
type description struct {
	Added      []addedToken `json:"added_tokens"`
	Normalizer struct {
		Type  string `json:"type"`
		Rules []byte `json:"precompiled_charsmap"`
	} `json:"normalizer"`
	Splitter struct {
		Steps []splitter `json:"pretokenizers"`
	} `json:"pre_tokenizer"`
	Template struct {
		Single []struct {
			SpecialToken struct{ ID string }
		} `json:"single"`
	} `json:"post_processor"`
	Model struct {
		Type         string          `json:"type"`
		Unknown      *int32          `json:"unk_id"`
		ByteFallback bool            `json:"byte_fallback"`
		Pieces       json.RawMessage `json:"vocab"`
	} `json:"model"`
}

type splitter struct {
	Type        string `json:"type"`
	Replacement string `json:"replacement"`
	Prepend     string `json:"prepend_scheme"`
	AddPrefix   *bool  `json:"add_prefix_space"`
	Split       *bool  `json:"split"`
}

func (s splitter) marksEveryWord() bool {
	on := func(option *bool) bool { return option == nil || *option }
	return s.Type == "Metaspace" && s.Replacement == string(wordStart) &&
		(s.Prepend == "" || s.Prepend == "always") && on(s.AddPrefix) && on(s.Split)
}

// Parse reads a tokenizer.json, and refuses one that Encode would not follow.
func Parse(tokenizerJSON []byte) (*Tokenizer, error) {
	var d description
	if err := json.Unmarshal(tokenizerJSON, &d); err != nil {
		return nil, damaged(err)
	}
	if problem := d.unsupported(); problem != "" {
		return nil, fmt.Errorf("tokenizer.json %s; use a model with a vocab.txt, or with the tokenizer of paraphrase-multilingual-MiniLM-L12-v2", problem)
	}
	pieces, err := parsePieces(d.Model.Pieces)
	if err != nil {
		return nil, damaged(err)
	}
	t := &Tokenizer{
		added: d.Added, rules: d.Normalizer.Rules, pieces: pieces,
		unknown: *d.Model.Unknown, first: d.templateID(0), last: d.templateID(2),
	}
	if min(t.unknown, t.first, t.last) < 0 || int(t.unknown) >= len(pieces) {
		return nil, damaged(errors.New("it lacks the token for a start, an end or an unknown character"))
	}
	if slices.ContainsFunc(t.added, func(a addedToken) bool { return a.ID < 0 || a.Text == "" }) {
		return nil, damaged(errors.New("an added token has no id or no text"))
	}
	return t, nil
}

func damaged(cause error) error {
	return fmt.Errorf("tokenizer.json is damaged (%w); download it again", cause)
}

func (d *description) unsupported() string {
	switch steps := d.Splitter.Steps; {
	case d.Model.Type != "Unigram":
		return fmt.Sprintf("has a model of type %q instead of Unigram", d.Model.Type)
	case d.Model.ByteFallback || d.Model.Unknown == nil:
		return "does not give unknown characters a token of their own"
	case d.Normalizer.Type != "Precompiled":
		return fmt.Sprintf("has a normalizer of type %q instead of Precompiled", d.Normalizer.Type)
	case len(steps) != 2 || steps[0].Type != "WhitespaceSplit" || !steps[1].marksEveryWord():
		return "does not split words by WhitespaceSplit and Metaspace"
	case len(d.Template.Single) != 3:
		return "does not put one token before a text and one after"
	case slices.ContainsFunc(d.Added, func(a addedToken) bool { return a.Normalized || a.SingleWord }):
		return "has an added token that is not matched by its spelling alone"
	}
	return ""
}

// templateID returns the id of the token at a place in the template, or -1.
func (d *description) templateID(place int) int32 {
	for _, token := range d.Added {
		if token.Text == d.Template.Single[place].SpecialToken.ID {
			return token.ID
		}
	}
	return -1
}

func parsePieces(list json.RawMessage) ([]piece, error) {
	var pairs [][2]any
	if err := json.Unmarshal(list, &pairs); err != nil {
		return nil, err
	}
	pieces := make([]piece, len(pairs))
	for id, pair := range pairs {
		text, _ := pair[0].(string)
		score, scored := pair[1].(float64)
		if text == "" || len(text) > maxPiece || !scored {
			return nil, fmt.Errorf("piece %d is not a short text with a score", id)
		}
		pieces[id] = piece{text, score, int32(id)}
	}
	return pieces, nil
}

// Size is the number of tokens. Every id is below it.
func (t *Tokenizer) Size() int {
	size := len(t.pieces)
	for _, token := range t.added {
		size = max(size, int(token.ID)+1)
	}
	return size
}
