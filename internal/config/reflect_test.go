package config

import (
	"strings"
	"testing"
	"time"
)

const everyReflectSetting = `live = false
[reflect]
model = "codex"
name = "tiny"
command = "ask me"
key_variable = "$MY_KEY"
max_tokens = 5
brief_chars = 6000
timeout = 90
background = true
`

func TestReflectComesFromTheUser(t *testing.T) {
	t.Setenv("RLHF_REFLECT_MODEL", "gemini")
	want := Default()
	want.Live = false
	want.Reflect = Reflect{
		Model: "gemini", Name: "tiny", Command: "ask me", KeyVariable: "MY_KEY",
		MaxTokens: 5, BriefChars: 6000, Timeout: 90 * time.Second, Background: true,
	}
	checkLoad(t, "", write(t, everyReflectSetting), want)
}

func TestAProjectCannotPickTheModel(t *testing.T) {
	for text, ignored := range map[string]int{
		everyReflectSetting:                         8,
		"live = false\nREFLECT.Command = 'x'":       1,
		"live = false\n'reflect.command' = 'x'":     1,
		"live = false\nreflect = { timeout = 'x' }": 1,
	} {
		path := write(t, text)
		got, err := Load(path, "")
		if err != nil || got.Reflect != defaultReflect() || got.Live || len(got.Ignored) != ignored || !strings.HasPrefix(got.Ignored[0], path) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
}

func TestReflectFaults(t *testing.T) {
	for text, want := range map[string]string{
		"timeout = 'soon'":            `write a time above 0, such as "90s"`,
		"timeout = 0":                 "write a time above 0",
		"max_tokens = 0":              "from 1 up, such as 100000",
		"command = ['a', 'hunter2']":  "write one piece of text",
		"key_variable = 'sk-hunter2'": "not the key itself",
		"live = false":                "move this line above the first [table]",
	} {
		got, err := Load("", write(t, "[reflect]\n"+text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") || got.Reflect != defaultReflect() {
			t.Errorf("%q: got %+v, %v; want %q", text, got.Reflect, err, want)
		}
	}
}
