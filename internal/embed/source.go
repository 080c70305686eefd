package embed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/words"
)

// source is what a model's JSON files say about it.
type source struct {
	bert struct {
		Type         string  `json:"model_type"`
		Activation   string  `json:"hidden_act"`
		PositionType string  `json:"position_embedding_type"`
		Hidden       int     `json:"hidden_size"`
		Heads        int     `json:"num_attention_heads"`
		Layers       uint32  `json:"num_hidden_layers"`
		Inner        uint32  `json:"intermediate_size"`
		Words        uint32  `json:"vocab_size"`
		Positions    uint16  `json:"max_position_embeddings"`
		Segments     uint8   `json:"type_vocab_size"`
		Epsilon      float32 `json:"layer_norm_eps"`
	}
	sentence struct {
		MaxTokens uint32 `json:"max_seq_length"`
		LowerCase bool   `json:"do_lower_case"`
	}
	tokenizer struct {
		LowerCase bool `json:"do_lower_case"`
	}
	pooling map[string]any

	tokenizerKind  uint32
	vocabularyPath string
}

// readSource needs config.json. Without the other files, the defaults of
// sentence-transformers apply.
func readSource(dir string) (*source, error) {
	s := new(source)
	s.bert.Activation, s.bert.PositionType, s.bert.Segments, s.bert.Epsilon = "gelu", "absolute", 2, 1e-12
	if err := readJSON(filepath.Join(dir, "config.json"), &s.bert); err != nil {
		return nil, err
	}
	s.sentence.MaxTokens, s.tokenizer.LowerCase = uint32(s.bert.Positions), true
	for _, err := range []error{
		readJSON(filepath.Join(dir, "sentence_bert_config.json"), &s.sentence),
		readJSON(filepath.Join(dir, "tokenizer_config.json"), &s.tokenizer),
		readJSON(filepath.Join(dir, "1_Pooling", "config.json"), &s.pooling),
	} {
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	var err error
	if s.tokenizerKind, s.vocabularyPath, err = tokenizerOf(dir); err != nil {
		return nil, err
	}
	if problem := s.unsupported(); problem != "" {
		return nil, fmt.Errorf("%s; use an uncased BERT model with hidden size %d and mean pooling, such as all-MiniLM-L6-v2", problem, Dim)
	}
	return s, nil
}

func readText(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(words.Decode(f))
}

func readJSON(path string, into any) error {
	data, err := readText(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s is damaged (%w); download it again", path, err)
	}
	return nil
}

func (s *source) unsupported() string {
	switch b := s.bert; {
	case b.Type != "bert":
		return fmt.Sprintf("the model's type is %q", b.Type)
	case b.Hidden != Dim:
		return fmt.Sprintf("the hidden size is %d", b.Hidden)
	case b.Heads != heads:
		return fmt.Sprintf("there are %d attention heads instead of %d", b.Heads, heads)
	case b.Activation != "gelu":
		return fmt.Sprintf("the activation is %q instead of gelu", b.Activation)
	case b.PositionType != "absolute":
		return fmt.Sprintf("positions are %q instead of absolute", b.PositionType)
	case b.Segments == 0 || b.Epsilon <= 0:
		return "type_vocab_size and layer_norm_eps must be positive"
	case s.tokenizerKind == wordPieceTokenizer && !s.tokenizer.LowerCase:
		return "the tokenizer is cased"
	case s.tokenizerKind == unigramTokenizer && s.sentence.LowerCase:
		return "sentence_bert_config.json asks for lower case, which the tokenizer does not give"
	case !s.poolsByMean():
		return "the pooling is not the mean of the tokens"
	}
	return ""
}

func (s *source) poolsByMean() bool {
	for key, value := range s.pooling {
		if key == "pooling_mode" && value != "mean" {
			return false
		}
		if mode, ok := strings.CutPrefix(key, "pooling_mode_"); ok && (value == true) != (mode == "mean_tokens") {
			return false
		}
	}
	return true
}
