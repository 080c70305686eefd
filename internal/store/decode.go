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
	case "guard":
		return &l.Guard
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
		ok = readString(field, value)
	case *bool:
		*field, ok = value.Type == gjson.True, value.IsBool()
	case *int:
		*field, ok = int(value.Int()), value.Type == gjson.Number
	case *float64:
		*field, ok = value.Num, value.Type == gjson.Number
	case *time.Time:
		ok = field.UnmarshalText([]byte(value.Str)) == nil
	case *[]string:
		ok = readList(field, readString, value)
	case *[]lesson.Access:
		ok = readList(field, readString, value)
	case *[]lesson.Check:
		ok = readList(field, readCheck, value)
	case *[]lesson.Example:
		ok = readList(field, readExample, value)
	case **lesson.Cues:
		ok = readPointer(field, cueListOf, value)
	case **lesson.Guard:
		ok = readPointer(field, guardField, value)
	case **lesson.Command:
		ok = readPointer(field, commandField, value)
	case **lesson.Need:
		ok = readPointer(field, needField, value)
	}
	return ok
}

func readString[S ~string](to *S, value gjson.Result) bool {
	*to = S(value.Str)
	return value.Type == gjson.String
}

func readList[T any](to *[]T, read func(*T, gjson.Result) bool, list gjson.Result) bool {
	if !list.IsArray() {
		return list.Type == gjson.Null
	}
	items, ok := []T{}, true
	list.ForEach(func(_, value gjson.Result) bool {
		items = append(items, *new(T))
		ok = read(&items[len(items)-1], value)
		return ok
	})
	if ok {
		*to = items
	}
	return ok
}

func readPointer[T any](to **T, fieldOf func(*T, string) any, object gjson.Result) bool {
	read := new(T)
	ok := readObject(read, fieldOf, object)
	if ok {
		*to = read
	}
	return ok
}

// readObject fails at a field that fieldOf does not know.
func readObject[T any](to *T, fieldOf func(*T, string) any, object gjson.Result) bool {
	ok := object.IsObject()
	if ok {
		object.ForEach(func(key, value gjson.Result) bool {
			ok = readCommon(fieldOf(to, key.Str), value)
			return ok
		})
	}
	return ok
}
