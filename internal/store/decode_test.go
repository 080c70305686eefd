package store

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/lesson"
)

// fill gives random values to some of the fields, so that a new one is covered unasked.
func fill(random *rand.Rand, v reflect.Value) {
	pieces := []string{"a", " ", `"`, `\`, "\n", "<", "订", "😀", "\u2028", "\x00", "}", `\u0041`, "\xff"}
	switch v.Kind() {
	case reflect.String:
		for range random.IntN(6) {
			v.SetString(v.String() + pieces[random.IntN(len(pieces))])
		}
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int:
		v.SetInt(random.Int64N(1000))
	case reflect.Float64:
		v.SetFloat(random.Float64() / float64(1+random.IntN(2)*1e9))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(random, v.Elem())
	case reflect.Slice:
		size := random.IntN(3)
		v.Set(reflect.MakeSlice(v.Type(), size, size))
		for i := range size {
			fill(random, v.Index(i))
		}
	case reflect.Struct:
		switch v.Interface().(type) {
		case time.Time:
			v.Set(reflect.ValueOf(time.Unix(random.Int64N(2e9), random.Int64N(1e9)).In(time.FixedZone("", 3600*random.IntN(3)))))
		case lesson.Check:
			fillFields(random, v, 6)
			check := v.Addr().Interface().(*lesson.Check)
			check.Kind, check.Foreign = lesson.CheckKinds[random.IntN(len(lesson.CheckKinds))], ""
			if random.IntN(4) == 0 {
				check.Access = lesson.Writes
			}
			if random.IntN(10) == 0 {
				check.Foreign = `{"kind":"command","command":{"program":"git","later":true}}`
			}
		case lesson.Command:
			fillFields(random, v, 6)
		default:
			fillFields(random, v, 2)
		}
	}
}

func fillFields(random *rand.Rand, v reflect.Value, oneIn int) {
	for i := range v.NumField() {
		if v.Field(i).CanSet() && random.IntN(oneIn) == 0 {
			fill(random, v.Field(i))
		}
	}
}

func TestDecodeGuardedAgreesWithUnmarshal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var plain int
	for range 10_000 {
		var made, want guarded
		fill(random, reflect.ValueOf(&made).Elem())
		body, err := json.Marshal(made)
		must(t, err)
		must(t, json.Unmarshal(body, &want))
		if got, err := decodeGuarded(string(body)); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot  %+v, %v\nwant %+v", body, got.Guard, err, want.Guard)
		}
		if readObject(new(guarded), guardedField, gjson.ParseBytes(body)) && want.Guard != nil && len(want.Guard.Checks) > 0 {
			plain++
		}
	}
	if plain < 100 {
		t.Errorf("only %d guards with checks were read without reflection", plain)
	}
}

func TestDecodeLessonAgreesWithUnmarshal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var made, want, got lesson.Lesson
		fill(random, reflect.ValueOf(&made).Elem())
		body, err := json.Marshal(made)
		if err == nil {
			err = json.Unmarshal(body, &want)
		}
		if err != nil {
			t.Fatal(err)
		}
		if err := decodeLesson(string(body), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\ngot  %+v, %v\nwant %+v", body, got, err, want)
		}
	}
}

func TestDecodeLessonRefusesDamage(t *testing.T) {
	for _, body := range []string{"", "[]", `{"id":"a"`, `{"id":1}`, `{"tags":[1]}`, `{"cues":{"paths":"a"}}`, `{"last_seen":"soon"}`, `{"pinned":"no"}`} {
		if decodeLesson(body, new(lesson.Lesson)) == nil {
			t.Errorf("%s was read", body)
		}
	}
}
