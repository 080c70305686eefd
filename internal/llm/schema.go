package llm

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

// strictSchema rewrites a schema as OpenAI's strict mode demands: every object
// is closed and requires all its fields, so an optional one becomes nullable.
// Fields keep their order, which is the order in which the model must write them.
func strictSchema(schema json.RawMessage) json.RawMessage {
	return strict(gjson.ParseBytes(schema))
}

func strict(schema gjson.Result) json.RawMessage {
	if !schema.IsObject() {
		return json.RawMessage(schema.Raw)
	}
	var out object
	for key, value := range schema.ForEach {
		switch key.Str {
		case "required", "additionalProperties", "default", "$schema":
		case "properties":
			out.addProperties(value, schema.Get("required").Array())
		case "type":
			out.add(key.Str, withoutNull(value))
		case "items":
			out.add(key.Str, strict(value))
		case "anyOf", "oneOf":
			var choices []json.RawMessage
			for _, choice := range value.Array() {
				choices = append(choices, strict(choice))
			}
			out.add("anyOf", marshal(choices))
		case "$defs", "definitions":
			var definitions object
			for name, definition := range value.ForEach {
				definitions.add(name.Str, strict(definition))
			}
			out.add(key.Str, definitions.json())
		default:
			out.add(key.Str, json.RawMessage(value.Raw))
		}
	}
	return out.json()
}

// withoutNull narrows ["null", "array"], as Go's slices are described, so that only optional fields may be null.
func withoutNull(types gjson.Result) json.RawMessage {
	others := slices.DeleteFunc(types.Array(), func(t gjson.Result) bool { return t.Str == "null" })
	if len(others) == 1 {
		types = others[0]
	}
	return json.RawMessage(types.Raw)
}

// object is a JSON object's members so far, in order.
type object []byte

func (o *object) add(key string, value json.RawMessage) {
	if len(*o) > 0 {
		*o = append(*o, ',')
	}
	*o = fmt.Appendf(*o, "%s:%s", marshal(key), value)
}

func (o *object) json() json.RawMessage { return fmt.Appendf(nil, "{%s}", []byte(*o)) }

func (o *object) addProperties(properties gjson.Result, required []gjson.Result) {
	var fields object
	names := []string{}
	for name, property := range properties.ForEach {
		field := strict(property)
		if !slices.ContainsFunc(required, func(r gjson.Result) bool { return r.Str == name.Str }) {
			field = fmt.Appendf(nil, `{"anyOf":[%s,{"type":"null"}]}`, field)
		}
		fields.add(name.Str, field)
		names = append(names, name.Str)
	}
	o.add("properties", fields.json())
	o.add("required", marshal(names))
	o.add("additionalProperties", marshal(false))
}

// marshal is for values that cannot fail to encode.
func marshal(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}
