package cursor

import (
	"fmt"
	"slices"

	"rlhf/internal/host"
	"rlhf/internal/lesson"
)

// LastTurn returns the latest request that the agent answered, with its answer.
func (Host) LastTurn(transcript, prompt string) (lesson.Turn, error) {
	var entries []entry
	answered := false
	err := backwards(transcript, func(e entry) bool {
		text, _ := e.typed()
		if answered = answered || e.role() == "assistant"; answered || text != prompt || text == "" {
			entries = append(entries, e)
		}
		return text == "" || !answered
	})
	var talk host.Conversation
	for _, e := range slices.Backward(entries) {
		if text, _ := e.typed(); text != "" {
			talk.Ask(text)
		}
		e.follow(&talk)
	}
	return talk.Ask(prompt), err
}

// Unhooked finds nothing: a transcript does not record a rejection.
func (Host) Unhooked(_ string, offset int64) ([]host.Utterance, int64, error) {
	return nil, offset, nil
}

// ending returns the agent's last message and the prompt before it, as far as
// they are written yet.
func ending(transcript string) (said, request string) {
	spoke := false
	_ = backwards(transcript, func(e entry) bool { // a stop can be judged without them
		switch e.role() {
		case "assistant":
			if !spoke && len(e.toolUses()) == 0 {
				said = e.said()
			}
			spoke = true
		case "user":
			request, _ = e.prompt()
		}
		return request == ""
	})
	return said, request
}

// backwards visits the entries at a transcript's end, last first.
func backwards(transcript string, visit func(entry) (more bool)) error {
	file, size, err := host.OpenTranscript(transcript)
	if file == nil {
		return err
	}
	defer file.Close()
	for line, err := range host.LinesBefore(file, size, host.TailBytes) {
		if err != nil {
			return fmt.Errorf("read the transcript: %w", err)
		}
		if object, err := host.WholeObject(line); err == nil && !visit(entry{object}) {
			break
		}
	}
	return nil
}
