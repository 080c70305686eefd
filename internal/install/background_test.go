package install

import (
	"os"
	"testing"

	"rlhf/internal/config"
)

func TestSetBackgroundKeepsTheRestOfTheFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RLHF_HOME", dir)
	for before, want := range map[string]string{
		"":                                      "[reflect]\nbackground = true\n",
		"# Mine.\r\n[budget]\r\nprompt = 9\r\n": "# Mine.\r\n[budget]\r\nprompt = 9\r\n\r\n[reflect]\r\nbackground = true\r\n",
		"# [reflect]\n[reflect] # a\nname = 'b'\n[budget]":               "# [reflect]\n[reflect] # a\nbackground = true\nname = 'b'\n[budget]",
		"[tags]\nbackground = 'job'\n[reflect]\nbackground = \"no\" # a": "[tags]\nbackground = 'job'\n[reflect]\nbackground = true # a",
		"# background = false\nreflect.name = 'b'\n":                     "# background = false\nreflect.background = true\nreflect.name = 'b'\n",
		"reflect = { name = 'b' }":                                       "reflect = { background = true, name = 'b' }",
		"reflect = {}":                                                   "reflect = {background = true}",
		"reflect.background = true":                                      "reflect.background = true",
	} {
		path := config.UserFile(dir)
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := SetBackground(true)
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q (%v), want %q", before, got, err, want)
		}
		if settings, err := config.Load("", path); err != nil || !settings.Reflect.Background {
			t.Errorf("%q does not turn it on: %v", want, err)
		}
	}
}
