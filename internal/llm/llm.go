// Package llm asks a model one question and returns its JSON answer. The model
// is an installed agent, an OpenAI-compatible server or a shell command.
package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"rlhf/internal/config"
)

// Request is one question.
type Request struct {
	// Prompt stands alone, and describes the answer's format in words.
	Prompt string
	// Schema is a plain JSON Schema, for the models that can be held to one.
	Schema json.RawMessage
}

// Answer is what a model said. It is untrusted, and may not fit the schema.
type Answer struct {
	// JSON is one object or array. A field that was left out may be null.
	JSON []byte
	// Tokens is what the question and the answer used, or 0 if the model does not say.
	Tokens int
}

// Recipient says who gets the user's words. It holds no secret.
type Recipient struct {
	// Key is stable, so that consent can be remembered by it.
	Key string
	// Name is for people.
	Name string
	// Billing is a sentence on whether an API key would be billed.
	Billing string
	// Agent is the host's name, if the model is an agent.
	Agent string
}

// Model answers questions.
type Model interface {
	// Ask fails with one line that names the cause and the next step. Once ctx
	// ends, nothing that it started runs on.
	Ask(ctx context.Context, r Request) (Answer, error)
	Recipient() Recipient
}

// Choose returns the command of the settings, else their model, else the agent
// that the words were typed to. It sends nothing.
func Choose(settings config.Reflect, typedTo string) (Model, error) {
	via, err := chooseRoute(settings, typedTo)
	if err != nil {
		return nil, err
	}
	return model{via, settings.Timeout}, nil
}

func chooseRoute(settings config.Reflect, typedTo string) (route, error) {
	switch {
	case settings.Command != "":
		return command(settings.Command), nil
	case strings.Contains(settings.Model, "://"):
		return newServer(settings)
	case settings.Model != "":
		return newAgent(strings.ToLower(settings.Model), settings.Name)
	case typedTo == "":
		return nil, errors.New("it is not known which agent these words were typed to; " + pickModel())
	}
	return newAgent(typedTo, settings.Name)
}

// route is one way to reach a model.
type route interface {
	Recipient() Recipient
	// label names the model in an error.
	label() string
	send(ctx context.Context, r Request) (reply, error)
}

// reply is a model's text, which should hold JSON.
type reply struct {
	text   string
	tokens int
}

// model adds what all routes share: the time limit, and finding the JSON.
type model struct {
	route
	timeout time.Duration
}

func (m model) Ask(ctx context.Context, r Request) (Answer, error) {
	limited := ctx
	if m.timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, m.timeout)
		defer cancel()
	}
	got, err := m.send(limited, r)
	answer := Answer{Tokens: got.tokens}
	switch {
	case err == nil:
		answer.JSON, err = findJSON(got.text)
	case ctx.Err() != nil:
		err = fmt.Errorf("was stopped: %w", ctx.Err())
	case limited.Err() != nil:
		err = fmt.Errorf("gave no answer in %s; try again, or raise reflect.timeout or lower reflect.brief_chars", m.timeout)
	}
	if err != nil {
		return answer, fmt.Errorf("%s %w", m.label(), err)
	}
	return answer, nil
}
