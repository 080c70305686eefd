package proposal

import (
	"strings"

	"github.com/tidwall/gjson"
)

// CheckShapes has an example of each kind of check, one a line.
const CheckShapes = `  {"kind":"command","command":{"program":"git","sub":["push"],"flags":["-f"]}}
  {"kind":"path","paths":["vendor/"]}
  {"kind":"content","text":"console.log(","paths":["*.ts"]}
  {"kind":"message","text":"Co-Authored-By"}
  {"kind":"order","command":{"program":"git"},"needs":{"task":"test"}}
  {"kind":"stop","needs":{"task":"lint"}}
  {"kind":"change","paths":["schema.sql"],"needs":{"paths":["migrations/"]}}`

// howToMend says what a check of some kind, given as JSON, should look like.
func howToMend(check string) string {
	const help = "`rlhf learn --help` shows each kind"
	for shape := range strings.Lines(CheckShapes) {
		if gjson.Get(shape, "kind").Str == gjson.Get(check, "kind").Str {
			return "write it like " + strings.TrimSpace(shape) + " (" + help + ")"
		}
	}
	return help
}
