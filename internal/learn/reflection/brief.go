package reflection

import (
	"cmp"
	"crypto/sha256"
	_ "embed" // the instructions
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"rlhf/internal/english"
	"rlhf/internal/jsonl"
	"rlhf/internal/learn/proposal/choices"
	"rlhf/internal/learn/rules"
	"rlhf/internal/lesson"
	"rlhf/internal/redact"
	"rlhf/internal/words"
)

//go:embed instructions.txt
var instructions string

//go:embed guards.txt
var guardLanguage string

// withGuards completes instructions with how to write a guard.
func withGuards(text string) string { return strings.Replace(text, "{{guards}}", guardLanguage, 1) }

// Brief is one question for a model. It stands alone, and holds no secret.
type Brief struct {
	ID     string          `json:"id"`
	Prompt string          `json:"prompt"`
	Schema json.RawMessage `json:"schema"`

	contents
}

// contents is what rlhf put in a brief, against which its answer is checked.
type contents struct {
	host     string
	messages []message
	shown    []string
	// untidy are those of the lessons shown that the brief asks cues for.
	untidy []string
	// excerpts are all that a brief on rules files holds.
	excerpts []rules.Excerpt
}

// answer is what a model replies.
type answer struct {
	Lessons []lesson.Proposal `json:"lessons"`
}

func schemaOf[T any]() (json.RawMessage, error) {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: choices.Schemas()})
	if err != nil {
		return nil, err
	}
	dropDescriptions(schema)
	return json.Marshal(schema)
}

// dropDescriptions spares the tokens of what the instructions say already.
func dropDescriptions(schema *jsonschema.Schema) {
	if schema == nil {
		return
	}
	schema.Description = ""
	dropDescriptions(schema.Items)
	for _, property := range schema.Properties {
		dropDescriptions(property)
	}
}

// tokensIn errs on the high side: about 3.5 characters of English make a token,
// and one of most other scripts.
func tokensIn(text string) int {
	ascii := 0
	for i := range len(text) {
		if text[i] < utf8.RuneSelf {
			ascii++
		}
	}
	return ascii*2/7 + utf8.RuneCountInString(text) - ascii + 1
}

// room is what a brief can still take.
type room struct{ chars, tokens int }

func (r *room) take(text string) bool {
	chars, tokens := utf8.RuneCountInString(text), tokensIn(text)
	if chars > r.chars || tokens > r.tokens {
		return false
	}
	r.chars, r.tokens = r.chars-chars, r.tokens-tokens
	return true
}

const (
	lessonsHeading  = "\nKNOWN LESSONS\n"
	messagesHeading = "\nMESSAGES, oldest first. \"agent\" is the end of the reply that a message answers, and \"did\" its last tool call.\n"
)

func line(value any) string {
	data, _ := jsonl.Encode(value) // plain data always encodes
	return string(data)
}

func (m message) line() string {
	const replyChars, callChars = 160, 100
	// What an earlier release indexed may hold a secret that it did not know.
	said := redact.Feedback(m.Feedback)
	action, _ := said.Turn.LastAction()
	did := words.Clip(words.OneLine(cmp.Or(action.Command, action.Path)), callChars)
	if did != "" && action.Command == "" {
		did = action.Tool + " " + did
	}
	return line(struct {
		Agent string `json:"agent,omitempty"`
		Did   string `json:"did,omitempty"`
		User  string `json:"user"`
	}{words.Tail(said.Turn.Said, replyChars), did, english.ReadTyped(said.Text).Voice().Text})
}

func sessionHeading(at time.Time) string { return "# Session of " + lesson.Day(at) + "\n" }

// render writes the prompt, and names the brief after it.
func (b *Brief) render(lessons []string) {
	started := map[string]time.Time{}
	slices.Reverse(b.messages)
	for _, m := range b.messages {
		started[m.Session] = cmp.Or(started[m.Session], m.At)
	}
	bySession := slices.SortedStableFunc(slices.Values(b.messages), func(x, y message) int {
		return cmp.Or(started[x.Session].Compare(started[y.Session]), cmp.Compare(x.Session, y.Session))
	})
	var prompt strings.Builder
	prompt.WriteString(withGuards(instructions))
	if len(lessons) > 0 {
		prompt.WriteString(lessonsHeading + strings.Join(lessons, ""))
	}
	sum := sha256.New()
	for i, m := range bySession {
		if i == 0 {
			prompt.WriteString(messagesHeading)
		}
		if i == 0 || bySession[i-1].Session != m.Session {
			prompt.WriteString(sessionHeading(m.At))
		}
		prompt.WriteString(m.line())
		fmt.Fprintln(sum, m.Keys)
	}
	b.Prompt = prompt.String()
	fmt.Fprint(sum, b.Prompt)
	b.ID = fmt.Sprintf("%.6x", sum.Sum(nil))
}
