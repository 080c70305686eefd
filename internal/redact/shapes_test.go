package redact

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEveryShape(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, s := range shapes {
		for _, prefix := range s.prefixes {
			letters := strings.Trim(s.alphabet, "_-.=+/%")
			made := make([]byte, max(s.least, shortestToken-len(prefix)))
			for i := range made {
				made[i] = letters[random.IntN(len(letters))]
			}
			token := prefix + string(made)
			if prefix == "pat" {
				token = token[:17] + "." + strings.Repeat("3f", 32)
			}
			for _, template := range []string{"§", "never paste § again.", `{"a":"x\n§"}`, "别提交§到仓库", "see §."} {
				checkHides(t, template, token)
			}
			if name := prefix + "name"; Text(name) != name {
				t.Errorf("the prefix %s alone was taken for a token", prefix)
			}
		}
	}
}
