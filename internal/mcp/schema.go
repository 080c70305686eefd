package mcp

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rlhf/internal/learn/proposal/choices"
	"rlhf/internal/lesson"
)

const (
	defaultLimit = 10
	maxLimit     = 50
	maxTags      = 20
	maxTagChars  = 100
)

type limit int

// argumentSchemas says what a Go type cannot: the choices and the bounds.
func argumentSchemas() map[reflect.Type]*jsonschema.Schema {
	schemas := choices.Schemas()
	schemas[reflect.TypeFor[lesson.Signal]()] = choices.OneOf(lesson.Positive, lesson.Negative)
	schemas[reflect.TypeFor[limit]()] = &jsonschema.Schema{Type: "integer", Minimum: new(1.0), Maximum: new(float64(maxLimit))}
	return schemas
}

func reads(title string) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{Title: title, ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
}

// appends marks a tool that only adds to the logs. A repeat adds evidence, so
// it is not idempotent.
func appends(title string) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{Title: title, DestructiveHint: new(false), OpenWorldHint: new(false)}
}
