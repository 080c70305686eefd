// Package choices describes to a model the fields of a proposal that have a
// fixed set of values. It stands apart so that hooks do not import jsonschema.
package choices

import (
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"rlhf/internal/guard/spec"
	"rlhf/internal/lesson"
)

// Schemas gives the schemas of those types in a proposal that have a fixed set of values.
func Schemas() map[reflect.Type]*jsonschema.Schema {
	return map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[lesson.Type]():      OneOf(lesson.Types...),
		reflect.TypeFor[lesson.GuardMode](): OneOf(lesson.GuardModes...),
		reflect.TypeFor[lesson.Access]():    OneOf(spec.Accesses...),
		reflect.TypeFor[lesson.CheckKind](): OneOf(lesson.CheckKinds...),
	}
}

// OneOf is the schema of a choice among words.
func OneOf[T ~string](choices ...T) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "string"}
	for _, choice := range choices {
		schema.Enum = append(schema.Enum, string(choice))
	}
	return schema
}
