package config

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"rlhf/internal/words"
)

// A setter stores a value from a file or a variable, or says what it should
// have been. name is the last part of the value's key.
type setter func(name string, value any) error

func count(field *int) setter {
	return func(_ string, value any) error {
		n, err := strconv.Atoi(strings.TrimSpace(fmt.Sprint(value)))
		// 4.000 is a float to TOML and four thousand to many people.
		if _, isFloat := value.(float64); isFloat {
			return errors.New("write a whole number without a point, such as 4000")
		}
		if err != nil || n < 0 {
			return fmt.Errorf("got %q; write a whole number from 0 up, such as 4000", fmt.Sprint(value))
		}
		*field = n
		return nil
	}
}

func countFrom(least int, field *int) setter {
	return func(name string, value any) error {
		var n int
		if err := count(&n)(name, value); err != nil || n < least {
			return fmt.Errorf("got %q; write a whole number from %d up, such as %d", fmt.Sprint(value), least, *field)
		}
		*field = n
		return nil
	}
}

// verbatim never repeats a bad value, which may hold a secret.
func verbatim(field *string) setter {
	return func(_ string, value any) error {
		s, ok := value.(string)
		if !ok {
			return errors.New("write one piece of text, in quotes")
		}
		*field = strings.TrimSpace(s)
		return nil
	}
}

// duration takes a bare number as seconds.
func duration(field *time.Duration) setter {
	return func(_ string, value any) error {
		written := strings.ReplaceAll(fmt.Sprint(value), " ", "")
		if _, err := strconv.ParseFloat(written, 64); err == nil {
			written += "s"
		}
		d, err := time.ParseDuration(written)
		if err != nil || d <= 0 {
			return fmt.Errorf(`got %q; write a time above 0, such as "90s" or "5m"`, fmt.Sprint(value))
		}
		*field = d
		return nil
	}
}

func share(store func(float64)) setter {
	return func(_ string, value any) error {
		text, percent := strings.CutSuffix(strings.TrimSpace(fmt.Sprint(value)), "%")
		v, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(text), ",", ".", 1), 64)
		if percent {
			v /= 100
		}
		if inRange := v >= 0 && v <= 1; err != nil || !inRange {
			return fmt.Errorf("got %q; write a number from 0 to 1, such as 0.3", fmt.Sprint(value))
		}
		store(v)
		return nil
	}
}

func toggle(field *bool) setter {
	return func(_ string, value any) error {
		switch strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) {
		case "true", "yes", "on", "1":
			*field = true
		case "false", "no", "off", "0":
			*field = false
		default:
			return fmt.Errorf("got %q; write true or false", fmt.Sprint(value))
		}
		return nil
	}
}

// wordLists adds to a name's words, so that both files contribute.
func wordLists(field *map[string][]string) setter {
	return func(name string, value any) error {
		name = strings.Join(strings.Fields(words.Fold(name)), "-")
		if name == "" {
			return errors.New(`the name is empty; write name = ["word", "a phrase"]`)
		}
		list, err := wordList(value)
		if err != nil {
			return err
		}
		if *field == nil {
			*field = map[string][]string{}
		}
		for _, word := range list {
			if !slices.Contains((*field)[name], word) {
				(*field)[name] = append((*field)[name], word)
			}
		}
		return nil
	}
}

// wordList takes an array or one string, with commas or the like between words.
func wordList(value any) ([]string, error) {
	items, isArray := value.([]any)
	if !isArray {
		items = []any{value}
	}
	var list []string
	for _, item := range items {
		switch item.(type) {
		case string, int64:
		default:
			return nil, fmt.Errorf(`got %v; write a list of words, such as ["invoice", "credit note"]`, item)
		}
		for word := range strings.FieldsFuncSeq(words.Fold(fmt.Sprint(item)), separatesWords) {
			if word = words.OneLine(word); word != "" {
				list = append(list, word)
			}
		}
	}
	if len(list) == 0 {
		return nil, errors.New(`the list is empty; add words, such as ["invoice", "credit note"], or remove the line`)
	}
	return list, nil
}

func separatesWords(r rune) bool { return strings.ContainsRune(",;|、\n", r) }
