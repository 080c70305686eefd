package detect

import (
	"strings"
	"testing"

	"rlhf/internal/english"
)

func TestRetractions(t *testing.T) {
	for text, want := range map[string]string{
		"forget the jest rule": "sure jest", "ok can you forget what I said about yarn?": "sure yarn", "nvm the `pip install` ban": "sure pip install",
		"the tabs rule no longer applies": "sure tabs", "I changed my mind about semicolons": "doubt semicolons", "drop the no-console rule": "doubt no-console",
		"actually scrap the jest thing, back to vitest": "vague jest; allows use vitest", "scratch that": "latest", "remove that rule": "latest",
		"nvm, vitest is fine": "allows vitest is fine after all", "switch the tests back to vitest": "allows use vitest", "forget about jest": "doubt jest",
		"you can use npm again": "allows you can use npm again", "yarn is fine now": "allows yarn is fine now",
		"don't forget the jest rule": "", "forget the jest rule for now": "", "should we scrap the jest rule?": "", "forget the footer": "",
		"never go back to npm": "", "if it fails, go back to npm": "", "remove the header": "", "npm is not allowed again": "", "run it again": "",
	} {
		var got []string
		for _, r := range Retractions(english.Read(text)) {
			kind := map[bool]string{true: "sure ", false: "doubt "}[r.Sure]
			switch {
			case r.Latest:
				kind = "latest"
			case r.Allows != "":
				kind = "allows " + r.Allows
			case r.Vague:
				kind = "vague "
			}
			got = append(got, kind+strings.Join(r.Subject, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
