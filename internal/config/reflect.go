package config

import (
	"errors"
	"strings"
	"time"
)

// Reflect says which model reads the user's words, and how much of them. A
// project's file has no say in it: a clone could otherwise run a command, or
// have the words sent to its author.
type Reflect struct {
	// Model is an agent's name, or the URL of an OpenAI-compatible server.
	// Empty means the agent that the words were typed to.
	Model string
	// Name is the model to ask that agent or server for.
	Name string
	// Command is a shell command that takes the place of Model.
	Command string
	// KeyVariable names the variable that holds the server's API key. Without it no key is sent.
	KeyVariable string
	// MaxTokens is the most that one run sends, and BriefChars the size of one brief.
	MaxTokens, BriefChars int
	// Timeout is how long the model has for one brief.
	Timeout time.Duration
	// Background lets a turn's end start a reflection.
	Background bool
}

func defaultReflect() Reflect {
	return Reflect{MaxTokens: 100_000, BriefChars: 60_000, Timeout: 5 * time.Minute}
}

func (r *Reflect) settings() []setting {
	return []setting{
		{"reflect.model", "RLHF_REFLECT_MODEL", verbatim(&r.Model)},
		{"reflect.name", "RLHF_REFLECT_NAME", verbatim(&r.Name)},
		{"reflect.command", "RLHF_REFLECT_COMMAND", verbatim(&r.Command)},
		{"reflect.key_variable", "RLHF_REFLECT_KEY_VARIABLE", variableName(&r.KeyVariable)},
		{"reflect.max_tokens", "RLHF_REFLECT_MAX_TOKENS", countFrom(1, &r.MaxTokens)},
		{"reflect.brief_chars", "RLHF_REFLECT_BRIEF_CHARS", countFrom(1, &r.BriefChars)},
		{"reflect.timeout", "RLHF_REFLECT_TIMEOUT", duration(&r.Timeout)},
		{"reflect.background", "RLHF_REFLECT_BACKGROUND", toggle(&r.Background)},
	}
}

func (e entry) isReflect() bool {
	return strings.HasPrefix(strings.ToLower(strings.Join(e.key, ".")), "reflect.")
}

// variableName catches a key that was written in place of its variable, without repeating it.
func variableName(field *string) setter {
	return func(key string, value any) error {
		var name string
		err := verbatim(&name)(key, value)
		name = strings.TrimPrefix(name, "$")
		if err != nil || strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "" {
			return errors.New(`write the name of a variable in capitals, such as "OPENAI_API_KEY", not the key itself`)
		}
		*field = name
		return nil
	}
}
