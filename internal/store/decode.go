package store

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

// decodeLesson reads a row's body as json.Unmarshal would, several times as
// fast: a hook may need hundreds. The lesson's strings are parts of the body.
func decodeLesson(body string, l *lesson.Lesson) (err error) {
	object := gjson.Parse(body)
	if !object.IsObject() || !gjson.Valid(body) {
		return errors.New("a lesson is not a JSON object")
	}
	object.ForEach(func(key, value gjson.Result) bool {
		if !readCommon(fieldOf(l, key.Str), value) {
			err = json.Unmarshal([]byte("{"+key.Raw+":"+value.Raw+"}"), l)
		}
		return err == nil
	})
	return err
}

// fieldOf points at a field that most lessons have. Any other is left to reflection.
func fieldOf(l *lesson.Lesson, name string) any {
	switch name {
	case "id":
		return &l.ID
	case "text":
		return &l.Text
	case "mistake":
		return &l.Mistake
	case "standing":
		return &l.Standing
	case "type":
		return (*string)(&l.Type)
	case "scene":
		return &l.Scene
	case "domain":
		return &l.Domain
	case "action_type":
		return &l.Activity
	case "tags":
		return &l.Tags
	case "outcome":
		return &l.Outcome
	case "severity":
		return (*string)(&l.Severity)
	case "signal":
		return (*string)(&l.Signal)
	case "source":
		return (*string)(&l.Source)
	case "worded_by":
		return (*string)(&l.WordedBy)
	case "quotes":
		return &l.Quotes
	case "cues":
		return &l.Cues
	case "status":
		return (*string)(&l.Status)
	case "pinned":
		return &l.Pinned
	case "reviewed":
		return &l.Reviewed
	case "evidence":
		return &l.Evidence
	case "feedback":
		return &l.Feedback
	case "strength":
		return &l.Strength
	case "fades_from":
		return &l.FadesFrom
	case "first_seen":
		return &l.FirstSeen
	case "last_seen":
		return &l.LastSeen
	}
	return nil
}

func cueListOf(c *lesson.Cues, name string) any {
	switch name {
	case "requests":
		return &c.Requests
	case "paths":
		return &c.Paths
	case "commands":
		return &c.Commands
	case "errors":
		return &c.Errors
	}
	return nil
}

// readCommon reports whether the value had the shape that the field usually has.
func readCommon(field any, value gjson.Result) (ok bool) {
	switch field := field.(type) {
	case *string:
		*field, ok = value.Str, value.Type == gjson.String
	case *bool:
		*field, ok = value.Type == gjson.True, value.IsBool()
	case *int:
		*field, ok = int(value.Int()), value.Type == gjson.Number
	case *float64:
		*field, ok = value.Num, value.Type == gjson.Number
	case *time.Time:
		ok = field.UnmarshalText([]byte(value.Str)) == nil
	case *[]string:
		if ok = value.IsArray(); ok {
			*field = []string{}
			value.ForEach(func(_, item gjson.Result) bool {
				*field, ok = append(*field, item.Str), item.Type == gjson.String
				return ok
			})
		}
		return ok || value.Type == gjson.Null
	case **lesson.Cues:
		if ok = value.IsObject(); ok {
			*field = &lesson.Cues{}
			value.ForEach(func(key, list gjson.Result) bool {
				ok = readCommon(cueListOf(*field, key.Str), list)
				return ok
			})
		}
	}
	return ok
}
