package redact

import (
	"strings"
	"unicode"

	"rlhf/internal/words"
)

// value is what follows a secret-like name.
type value struct {
	text string
	// offset is the width of the opening quote.
	offset               int
	endsClause, endsLine bool
}

func readValue(text string, how link) value {
	for _, quote := range [...]string{`\"`, `"`, "'", "`"} {
		if inner, ok := strings.CutPrefix(text, quote); ok {
			if end := closingQuote(inner, quote); end >= 0 {
				return value{text: inner[:end], offset: len(quote), endsClause: true}
			}
			return value{text: bareWord(inner, how), offset: len(quote)}
		}
	}
	word := bareWord(text, how)
	rest := trimBlanks(text[len(word):])
	endsLine := rest == "" || rest[0] == '\n' || rest[0] == '\r'
	return value{text: word, endsLine: endsLine, endsClause: endsLine || strings.ContainsAny(rest[:1], ",.;)") || how == stated && startsClause(rest)}
}

func startsClause(text string) bool {
	word, _, _ := strings.Cut(text, " ")
	return words.Among(word, "and so but if btw - —")
}

func closingQuote(text, quote string) int {
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], quote) {
			return i
		}
		if text[i] == '\\' {
			i++
		}
	}
	return -1
}

// bareWord returns an unquoted value, without the punctuation of its sentence.
func bareWord(text string, how link) string {
	for i, r := range text {
		if unicode.IsSpace(r) || strings.ContainsRune("\"'`，。；、", r) || strings.HasPrefix(text[i:], `\n`) ||
			i > 0 && words.Unspaced(r) || how == assigned && strings.ContainsRune("&;,", r) && startsPair(text[i+1:]) {
			text = text[:i]
			break
		}
	}
	if strings.HasPrefix(text, Mark) {
		return Mark
	}
	return strings.TrimRight(text, `.,;:)]}?&\`)
}

// startsPair reports whether text starts with "name=", as in a query string.
func startsPair(text string) bool {
	end := 0
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	return end > 0 && strings.HasPrefix(text[end:], "=")
}

func (v value) isSecret(name string, kind secrecy, how link) bool {
	quoted := v.offset > 0
	if !isLiteral(v.text) || strings.EqualFold(v.text, strings.TrimLeft(name, "-")) || !quoted && isCode(v.text) {
		return false
	}
	switch {
	case kind == keyName:
		return len(v.text) >= 16 && isRandomToken(v.text) && !strings.ContainsAny(strings.TrimPrefix(v.text, "base64:"), " .:") &&
			(!isHex(v.text) || name == strings.ToUpper(name))
	case how == adjacent:
		return looksRandom(v.text) && !strings.Contains(v.text, " ") && !strings.Contains(v.text, "://") && !isTerm(v.text) &&
			(len(v.text) >= 16 && !isNumber(v.text) || kind == passwordName && hasDigit(v.text))
	case how == assigned, how == labelled && quoted:
		return kind == passwordName && !isStopWord(v.text) || len(v.text) >= 6 && !isNumber(v.text) || len(v.text) >= 8
	case kind == passwordName:
		return looksRandom(v.text) && !isTerm(v.text) || v.endsClause && !isDescription(v.text)
	}
	return looksRandom(v.text) && !isTerm(v.text) && !strings.Contains(v.text, " ")
}

// isLiteral reports whether a value is neither a reference nor a placeholder.
func isLiteral(text string) bool {
	lower := strings.ToLower(text)
	if strings.Trim(lower, "x*.…•_-#= ") == "" || text == Mark || isVariable(text) {
		return false
	}
	for _, prefix := range [...]string{"<", "{", "%s", "--", "~/", "./", "../", "your_", "your-", "process.env", "os.environ", "env.", "secrets."} {
		if strings.HasPrefix(lower, prefix) {
			return false
		}
	}
	return !words.Among(lower, "true false null nil none undefined string str bytes int bool text required optional "+
		"password pass token secret value redacted placeholder example include omit same-origin")
}

func isVariable(text string) bool {
	switch {
	case strings.HasPrefix(text, "${"), strings.HasPrefix(text, "$("), strings.HasPrefix(text, "$env:"):
		return true
	case text[0] == '$':
		return strings.IndexFunc(text[1:], func(r rune) bool { return r > unicode.MaxASCII || !isNameByte(byte(r)) }) < 0 &&
			(text == strings.ToUpper(text) || !hasDigit(text))
	case text[0] == '%':
		return strings.HasSuffix(text, "%")
	}
	return text == strings.ToUpper(text) && strings.Contains(text, "_") && !hasDigit(text) && secrecyOf(text) != plainName
}

// isCode reports whether an unquoted value computes or locates a secret.
func isCode(text string) bool {
	if text[0] == '/' {
		return strings.Count(text, "/") > 1 && text == strings.ToLower(text) || strings.HasPrefix(text, "/Users/")
	}
	head, _, isCall := strings.Cut(strings.ReplaceAll(text, "[", "("), "(")
	if hasDigit(head) || strings.ContainsAny(head, "!@#$%^&*+") {
		return false
	}
	return isCall || strings.Contains(head, "://") || strings.Contains(head, ".") && secrecyOf(head) != plainName
}

// looksRandom tells a made-up string from a word.
func looksRandom(text string) bool {
	if len(text) < 6 {
		return false
	}
	humps := 0
	for i := 1; i < len(text); i++ {
		if isLower(text[i-1]) && isUpper(text[i]) {
			humps++
		}
	}
	return hasDigit(text) || humps >= 4 || strings.ContainsAny(strings.Trim(text, "!*"), "!@#$%^&*+")
}

// isTerm recognises the words with digits that describe secrets: "sha256", "32-byte".
func isTerm(text string) bool {
	lower := strings.ToLower(text)
	first, _, _ := strings.Cut(lower, "-")
	return words.Among(first, "base32 base64 base64url sha sha1 sha256 sha512 md5 argon2 argon2id pbkdf2 oauth2 utf aes aes256 hs256 rs256 ed25519") ||
		isNumber(first) && endsIn(lower, "bit", "bits", "byte", "bytes", "character", "characters", "digit")
}

// isDescription reports whether a word after "the password is" says what the
// password is like, not what it is.
func isDescription(word string) bool {
	word = strings.ToLower(strings.TrimRight(word, "!"))
	return len(word) < 4 || isStopWord(word) || isTerm(word) || strings.Contains(word, " ") && !hasDigit(word) && len(word) < 12 ||
		endsIn(word, "ed", "ing", "ble", "ly", "ive", "ful", "less", "ent", "ant", "ary", "ory", "al", "ous", "where") ||
		words.Among(word, "wrong right correct incorrect valid invalid empty blank weak strong short long fine good safe unsafe "+
			"secure insecure known unknown hidden shown gone lost stale reset unset same public private plaintext plain "+
			"default random unique simple complex below above ready broken stolen mine yours done kept held sent read written given taken chosen")
}

func isToken(text string) bool { return !strings.Contains(strings.ToLower(text), "xxxxxxxx") }

func isRandomToken(text string) bool {
	// Names such as sk-learn-model-v2 are made of short plain parts.
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '-' || r == '_' || r == '/' }) {
		if looksRandom(part) || len(part) >= 20 {
			return isLiteral(text) && isToken(text)
		}
	}
	return false
}

func isCredential(text string) bool {
	return isLiteral(text) && isToken(text) && (looksRandom(text) || len(text) >= 16 || text[1:] != strings.ToLower(text[1:]))
}

func isNotPortAndPath(text string) bool {
	rest := strings.TrimLeft(text, digits)
	isPort := rest != text && strings.ContainsAny(rest[:1], "/?#,;)]") || strings.HasPrefix(strings.ToLower(text), "port/")
	head, _, _ := strings.Cut(text, "/")
	return !isPort && isLiteral(text) && (head == "" || !isVariable(head))
}

func isPersonalFolder(path string) bool {
	return !words.Among(path[strings.LastIndexAny(path, `/\`)+1:], "Shared Public Default linuxbrew")
}

func isStopWord(text string) bool { return words.IsStop(strings.ToLower(text)) }
func hasDigit(text string) bool   { return strings.ContainsAny(text, "0123456789") }
func isNumber(text string) bool   { return strings.Trim(text, "0123456789") == "" }
func isHex(text string) bool      { return strings.Trim(text, "0123456789abcdefABCDEF-") == "" }
