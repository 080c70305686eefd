// Package english reads a message to an agent once, for all who need it, and
// holds the words that they share. The packages below it find feedback, rules
// and guards in a Message with no model. None of them does I/O.
package english

import (
	"strings"
	"sync"

	"rlhf/internal/english/phrase"
)

// Message is what a person sent to an agent. Each part is worked out when it is
// first asked for, since most prompts need few of them.
type Message struct {
	// Typed is the prompt without the blocks that hosts and hooks put there.
	Typed string
	// Voice is Typed without pastes, code, logs and block quotes.
	Voice func() *Passage
	// Own is Voice without what the user reports of others.
	Own func() *Passage
}

// Passage is a text, and the ways in which it is divided. Readers share what it
// returns, and must not change it.
type Passage struct {
	Text      string
	Sentences func() []string
	Phrases   func() phrase.Text
	Spans     func() []phrase.Span
}

// Read parses a prompt as a host gives it.
func Read(prompt string) *Message { return ReadTyped(Typed(prompt)) }

// ReadTyped parses a text to which no host has added: a query, or stored feedback.
func ReadTyped(typed string) *Message { return read(typed, voiceOf) }

// Verbatim parses a text that is known to hold the user's words and nothing else.
func Verbatim(text string) *Message { return read(text, strings.TrimSpace) }

// With returns the message with another text, such as its redacted one. It is
// m itself if the text is the same.
func (m *Message) With(typed string) *Message {
	if typed == m.Typed {
		return m
	}
	return ReadTyped(typed)
}

func read(typed string, voiceOf func(string) string) *Message {
	voice := sync.OnceValue(func() *Passage { return passage(voiceOf(typed)) })
	return &Message{Typed: typed, Voice: voice, Own: sync.OnceValue(func() *Passage {
		if own := withoutReported(voice().Text); own != voice().Text {
			return passage(own)
		}
		return voice()
	})}
}

func passage(text string) *Passage {
	return &Passage{
		Text:      text,
		Sentences: sync.OnceValue(func() []string { return Sentences(text) }),
		Phrases:   sync.OnceValue(func() phrase.Text { return phrase.Read(text) }),
		Spans:     sync.OnceValue(func() []phrase.Span { return phrase.Spans(text) }),
	}
}
