package mcp

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"rlhf/internal/guard/spec"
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
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[lesson.Type]():      oneOf(lesson.Types...),
		reflect.TypeFor[lesson.Signal]():    oneOf(lesson.Positive, lesson.Negative),
		reflect.TypeFor[lesson.GuardMode](): oneOf(lesson.GuardModes...),
		reflect.TypeFor[lesson.Access]():    oneOf(spec.Accesses...),
		reflect.TypeFor[limit]():            {Type: "integer", Minimum: new(1.0), Maximum: new(float64(maxLimit))},
		reflect.TypeFor[lesson.CheckKind](): oneOf(lesson.CheckKinds...),
	}
}

func oneOf[T ~string](choices ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, string(choice))
	}
	return schema
}

func reads(title string) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{Title: title, ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)}
}

// appends marks a tool that only adds to the logs. A repeat adds evidence, so
// it is not idempotent.
func appends(title string) *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{Title: title, DestructiveHint: new(false), OpenWorldHint: new(false)}
}
