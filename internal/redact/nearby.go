package redact

import (
	"slices"
	"strings"

	"rlhf/internal/words"
)

// reach is how many words from a secret's name its value may stand.
const reach = 6

type word struct {
	text       string
	start, end int
}

// hideNearby is for prose, where no sign joins a secret to its name. It hides
// only what looks like nothing else, within a few words of such a name.
func hideNearby(text string) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	all := wordsOf(text)
	var out strings.Builder
	done := 0
	for i, w := range all {
		if len(w.text) < 8 || !hasDigit(w.text) {
			continue
		}
		near := all[max(0, i-reach):min(len(all), i+reach+1)]
		if looksTyped(w.text) && namesAny(near, passwordNames) || looksDrawn(w.text) && namesAny(near, passwordNames+" "+keyNames) && !namesAny(near, idNames) {
			out.WriteString(text[done:w.start] + Mark)
			done = w.end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

const (
	passwordNames = "password pasword passwd passphrase pw pwd pass: passin creds credentials login sudo"
	keyNames      = "key token secret seed jwt.sign"
	idNames       = "commit hash sha sha1 sha256 digest checksum id uuid revision fingerprint cache primary foreign idempotency public random"
)

// wordsOf splits at spaces, quotes and brackets, and leaves out closing punctuation.
func wordsOf(text string) (all []word) {
	for start := 0; start < len(text); {
		length := strings.IndexAny(text[start:], " \t\r\n\"'`()[]{}<>,;")
		if length < 0 {
			length = len(text) - start
		}
		if bare := strings.TrimRight(text[start:start+length], ".?"); bare != "" {
			if name, value, found := strings.Cut(bare, ":"); found && name == "pass" && value != "" {
				all, start, length, bare = append(all, word{text: "pass:"}), start+len("pass:"), length-len("pass:"), value
			}
			all = append(all, word{bare, start, start + len(bare)})
		}
		start += length + 1
	}
	return all
}

func namesAny(near []word, names string) bool {
	return slices.ContainsFunc(near, func(w word) bool {
		name := strings.ToLower(strings.TrimLeft(w.text, "-"))
		return words.Among(name, names) || words.Among(strings.TrimSuffix(name, ":"), names)
	})
}

// looksTyped recognises a password that a person made up: letters of both
// cases and digits, with a sign or a jumble that no name has.
func looksTyped(text string) bool {
	if strings.ContainsAny(text, "/.:=\\") || text[0] == '-' || text[0] == '$' || strings.ToLower(text) == text || strings.ToUpper(text) == text {
		return false
	}
	return strings.ContainsAny(text, "!@#%&*") || isJumble(text)
}

// looksDrawn recognises a key that a machine drew.
func looksDrawn(text string) bool {
	switch {
	case len(text) < 16 || strings.ContainsAny(text, ".:\\$") || !isToken(text):
		return false
	case isHex(text):
		return len(text) == 32 && !isNumber(text) // 40 and 64 digits are hashes
	}
	return strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == "" || strings.ToLower(text) != text && isJumble(text)
}

// isJumble reports whether the kind of character changes more often than it
// does between the words of a name.
func isJumble(text string) bool {
	kind := func(c byte) int { return slices.Index([]bool{isLower(c), isUpper(c), isDigit(c)}, true) }
	changes, run, words := 0, 0, 0
	for i := 1; i < len(text); i++ {
		if before, now := kind(text[i-1]), kind(text[i]); before != now && before >= 0 && now >= 0 && (before != 1 || now != 0) {
			changes++
		}
		if run++; !isLower(text[i]) {
			run = 0
		} else if run == 4 {
			words++
		}
	}
	return changes >= 4 && words*10 <= len(text) && changes*10 >= len(text)*3
}
