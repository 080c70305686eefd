package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"rlhf/internal/embed"
	"rlhf/internal/embed/model/files"
)

// The short names of the standard models.
const (
	Fast         = "fast"
	Better       = "better"
	Multilingual = "multilingual"
)

const (
	weightsFile  = "model.safetensors"
	manifestFile = "rlhf-source.json"
)

// standard has the checksums of the weights only to recognise a copy in a
// folder: e5 needs prefixes that none of its files mention.
var standard = [...]struct {
	alias, name string
	weights     files.Digest
}{
	{Fast, "sentence-transformers/all-MiniLM-L6-v2", "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
	{Better, "intfloat/e5-small-v2", "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"},
	{Multilingual, "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"},
}

// modelFiles let sentence-transformers load the folder too. The weights come
// last, so that a model of another kind fails before the long download.
var modelFiles = []files.File{
	{Name: "config.json"},
	{Name: "vocab.txt", Optional: true},
	{Name: "modules.json", Optional: true},
	{Name: "sentence_bert_config.json", Optional: true},
	{Name: "1_Pooling/config.json", Optional: true},
	{Name: "tokenizer_config.json", Optional: true},
	{Name: "special_tokens_map.json", Optional: true},
	{Name: "tokenizer.json", Optional: true},
	{Name: weightsFile, Worthwhile: embed.Supported},
}

// source is where a model comes from: the hub, unless Folder is set.
type source struct {
	Name   string `json:"name"`
	Folder string `json:"folder,omitempty"`
}

func parseSource(text string) (source, error) {
	info, err := os.Stat(text)
	isFolder := err == nil && info.IsDir()
	for _, s := range standard {
		if text == s.alias || !isFolder && strings.HasSuffix(s.name, "/"+text) {
			return source{Name: s.name}, nil
		}
	}
	if isFolder {
		dir, err := filepath.Abs(text)
		return source{Name: nameOfFolder(dir), Folder: dir}, err
	}
	if !files.IsName(text) {
		return source{}, fmt.Errorf("%q is neither a folder nor a model's name; give fast, better, multilingual, OWNER/NAME on the Hugging Face hub, or a folder", text)
	}
	return source{Name: text}, nil
}

// home is the name of the source's folder among the user's models.
func (s source) home() string {
	if s.Folder != "" {
		return folderKey(s.Folder)
	}
	return strings.ReplaceAll(s.Name, "/", "--")
}

func nameOfFolder(dir string) string {
	if name := readManifest(dir).Name; name != "" {
		return name
	}
	weights, _ := files.Sum(filepath.Join(dir, weightsFile))
	for _, s := range standard {
		if weights == s.weights {
			return s.name
		}
	}
	// The Hugging Face cache keeps a model in models--OWNER--NAME/snapshots/COMMIT.
	if repo, ok := strings.CutPrefix(filepath.Base(filepath.Dir(filepath.Dir(dir))), "models--"); ok {
		return strings.ReplaceAll(repo, "--", "/")
	}
	return filepath.Base(dir)
}

// manifest records what a pulled folder should hold.
type manifest struct {
	source
	files.Snapshot
}

// readManifest returns an empty manifest for a missing or damaged one.
func readManifest(dir string) manifest {
	var m manifest
	if data, err := os.ReadFile(filepath.Join(dir, manifestFile)); err != nil || json.Unmarshal(data, &m) != nil {
		return manifest{}
	}
	return m
}

// ChosenSource returns what to give Pull to get the chosen model again, or the
// default if there is none.
func ChosenSource() string {
	dir, err := chosenDir()
	if err != nil {
		return Fast
	}
	m := readManifest(dir)
	from := cmp.Or(m.Folder, m.Name, strings.ReplaceAll(filepath.Base(dir), "--", "/"))
	for _, s := range standard {
		if from == s.name {
			return s.alias
		}
	}
	if m.Folder == "" && !files.IsName(from) {
		return Fast
	}
	return from
}
