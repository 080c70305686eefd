package export

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"rlhf/internal/lesson"
	"rlhf/internal/redact"
)

// Method is a way of training on preferences, each with its own dataset type.
type Method string

// The methods.
const (
	KTO Method = "kto" // prompt, completion, label
	DPO Method = "dpo" // prompt, chosen, rejected
)

// Dataset names one of TRL's dataset types and formats.
type Dataset struct {
	Method Method
	// Conversational makes each text a list of messages.
	Conversational bool
}

// TrainingCounts says what became of the praise and the corrections.
type TrainingCounts struct {
	Rows int
	// NoContext counts the records whose task or answer is not known.
	NoContext int
	// Unpaired counts the judged answers that are in no DPO pair.
	Unpaired int
}

// TrainingWriter turns feedback, given in the log's order, into JSON lines.
type TrainingWriter struct {
	Counts   TrainingCounts
	dataset  Dataset
	out      *json.Encoder
	sessions taskChains
}

// NewTrainingWriter returns a writer that holds nothing back, so needs no closing.
func NewTrainingWriter(w io.Writer, dataset Dataset) *TrainingWriter {
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	return &TrainingWriter{dataset: dataset, out: out}
}

type ktoRow struct {
	Prompt     any  `json:"prompt"`
	Completion any  `json:"completion"`
	Label      bool `json:"label"`
}

type dpoRow struct {
	Prompt   any `json:"prompt"`
	Chosen   any `json:"chosen"`
	Rejected any `json:"rejected"`
}

type chatMessage struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// Add writes the rows that a person's feedback completes.
func (w *TrainingWriter) Add(feedback lesson.Feedback) error {
	// The log may have been edited, or written when fewer secrets were known.
	feedback = redact.Feedback(feedback)
	chain := w.sessions.of(feedback)
	chain.follow(feedback)
	if feedback.Signal != lesson.Positive && feedback.Signal != lesson.Negative {
		return nil
	}
	judged := judgedAnswer{completion(feedback), feedback.Signal == lesson.Positive}
	if chain.task == "" || judged.text == "" {
		w.Counts.NoContext++
		return nil
	}
	if judged == chain.judged {
		return nil
	}
	chain.judged = judged
	if w.dataset.Method == DPO {
		return w.pair(chain, judged)
	}
	return w.write(ktoRow{w.prompt(chain.task), w.answer(judged.text), judged.accepted})
}

// AddErased notes a record whose words were purged. The session's next request
// may be those words, and so is not exported.
func (w *TrainingWriter) AddErased(feedback lesson.Feedback) {
	*w.sessions.of(feedback) = taskChain{erased: true}
}

func (w *TrainingWriter) pair(chain *taskChain, judged judgedAnswer) error {
	w.Counts.Unpaired++
	if !judged.accepted {
		chain.reject(judged.text)
		return nil
	}
	rejected := chain.accept(judged.text)
	if len(rejected) > 0 {
		w.Counts.Unpaired -= len(rejected) + 1
	}
	for _, worse := range rejected {
		if err := w.write(dpoRow{w.prompt(chain.task), w.answer(judged.text), w.answer(worse)}); err != nil {
			return err
		}
	}
	return nil
}

func (w *TrainingWriter) write(row any) error {
	w.Counts.Rows++
	return w.out.Encode(row)
}

func (w *TrainingWriter) prompt(text string) any {
	if w.dataset.Conversational {
		return []chatMessage{{"user", text}}
	}
	return text
}

func (w *TrainingWriter) answer(text string) any {
	if w.dataset.Conversational {
		return []chatMessage{{"assistant", text}}
	}
	// TRL joins a prompt and its completion with nothing between them.
	return " " + text
}

// completion is a line for each tool call, then the agent's closing words.
func completion(feedback lesson.Feedback) string {
	var lines []string
	for _, action := range feedback.Turn.Actions {
		// Praise is not for a call that the user refused on the way.
		if !action.Rejected || feedback.Signal == lesson.Negative {
			lines = append(lines, strings.TrimSpace("["+action.Tool+"] "+cmp.Or(action.Command, action.Path)))
		}
	}
	return strings.TrimSpace(strings.Join(append(lines, feedback.Turn.Said), "\n"))
}
