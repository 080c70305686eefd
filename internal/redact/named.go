package redact

import "strings"

// secrecy says how strongly a name suggests that its value is a secret.
type secrecy int

const (
	plainName    secrecy = iota
	keyName              // a map's key as often as a secret
	tokenName            // a secret, and never a dictionary word
	passwordName         // a secret, and maybe a dictionary word
)

// link is what joins a name to its value.
type link int

const (
	unlinked link = iota
	assigned      // NAME=value, --name value
	labelled      // name: value, name = value
	stated        // name is value
	adjacent      // name value
)

// hideNamedValues redacts the values of secret-like names. It is a scanner,
// because "token" and "key" are too common in prompts to compile a pattern for.
func hideNamedValues(text string) string {
	var out strings.Builder
	done := 0
	for i := 0; i < len(text); i++ {
		start := i
		for i < len(text) && isNameByte(text[i]) {
			i++
		}
		if from, to, ok := secretAfter(text, start, i); ok {
			out.WriteString(text[done:from])
			out.WriteString(Mark)
			done, i = to, to
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '-' }

// secretAfter locates the secret, if any, that the name text[start:end] introduces.
func secretAfter(text string, start, end int) (from, to int, ok bool) {
	name := text[start:end]
	kind := secrecyOf(name)
	if kind == keyName && strings.HasSuffix(text[:start], " ") {
		// The word before may say what key it is: "API key".
		kind = secrecyOf(strings.TrimSpace(text[max(0, start-len("subscription ")):start]) + name)
	}
	if name == "pass" && startsLine(text[:start]) && strings.HasPrefix(text[end:], ": ") {
		kind = tokenName // a setting, unless it is a test's result in words
	}
	if strings.HasSuffix(text[:start], "${") || strings.HasSuffix(text[:start], "$") {
		return 0, 0, false
	}
	if kind == plainName {
		return vendorSecret(text, start, end)
	}
	if from, to, ok = elementSecret(text, start, end, kind); ok {
		return from, to, true
	}
	how, rest := linkAfter(name, text[end:])
	if how == unlinked {
		return 0, 0, false
	}
	// A value is judged by its start, which keeps the scan linear.
	const sampleBytes = 160
	v := readValue(rest[:min(len(rest), sampleBytes)], how)
	if how == labelled && v.endsLine && startsLine(text[:start]) {
		how = assigned
	}
	if !v.isSecret(name, kind, how) {
		return 0, 0, false
	}
	v = readValue(rest, how)
	from = len(text) - len(rest) + v.offset
	return from, from + len(v.text), true
}

func secrecyOf(name string) secrecy {
	if name == "pw" {
		return passwordName
	}
	if len(name) < len("key") {
		return plainName
	}
	name = strings.TrimRight(name, "0123456789_")
	switch {
	case endsIn(name, "password", "passwd", "passphrase", "_pass", "-pass", "pwd", "passwort", "_pw"):
		return passwordName
	case endsIn(name, "token", "secret", "credential", "credentials", "creds", "_auth", "_pat", "key_base"):
		return tokenName
	case !endsIn(name, "key"):
		return plainName
	}
	owner := strings.TrimRight(name[:len(name)-len("key")], "_-")
	_, isVendor := keyLengths(owner)
	switch {
	case isVendor, endsIn(owner, "app", "application", "consumer", "subscription"):
		return tokenName
	case endsIn(owner, "api", "access", "secret", "private", "auth", "signing", "encryption", "master", "license", "account"):
		return tokenName
	case endsIn(owner, "cache", "primary", "foreign", "sort", "partition", "public", "idempotency"):
		return plainName
	}
	return keyName
}

func endsIn(name string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		cut := len(name) - len(suffix)
		if cut >= 0 && name[len(name)-1]|0x20 == suffix[len(suffix)-1] && strings.EqualFold(name[cut:], suffix) {
			return true
		}
	}
	return false
}

// linkAfter reads what follows a name, and returns the text from the value on.
func linkAfter(name, after string) (link, string) {
	if rest, ok := valueField(after); ok && name != "" {
		return assigned, rest
	}
	closed := strings.TrimLeft(after, "\\\"'`]*")
	rest := trimBlanks(closed)
	for _, sign := range [...]string{"==", "::", ":=", "=>", "=", ":", "："} {
		value, ok := strings.CutPrefix(rest, sign)
		switch {
		case !ok:
		case sign == "::":
			return unlinked, ""
		case sign == "=" && rest == closed:
			return assigned, value
		case strings.HasPrefix(value, "\n") && sign == ":":
			return adjacent, keyBelow(value)
		default:
			return labelled, trimBlanks(strings.TrimPrefix(value, "** "))
		}
	}
	if rest == closed {
		return unlinked, ""
	}
	if strings.HasPrefix(name, "--") && closed == after {
		return assigned, rest
	}
	return verbAfter(rest)
}

// keyBelow returns the text from the next line on, if that line is one word.
func keyBelow(text string) string {
	text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, "\n"), "```\n"), " \t")
	if line, _, _ := strings.Cut(text[:min(len(text), 4096)], "\n"); strings.ContainsAny(line, " :") {
		return ""
	}
	return text
}

// verbAfter reads "is", also after a few words as in "for the database is".
func verbAfter(text string) (link, string) {
	word, rest, _ := strings.Cut(text, " ")
	reach := 0
	if word == "for" || word == "of" || word == "to" {
		reach = 4
	}
	for range reach + 1 {
		if word == "is" || word == "are" || word == "is:" || word == "was" || word == "ist" || word == "est" {
			return stated, trimBlanks(strings.TrimPrefix(rest, "now "))
		}
		if reach > 0 && strings.HasSuffix(word, ":") {
			return adjacent, rest
		}
		word, rest, _ = strings.Cut(rest, " ")
	}
	for _, filler := range [...]string{"to ", "- ", "— ", "-> ", "("} {
		text = strings.TrimPrefix(text, filler)
	}
	return adjacent, text
}

func trimBlanks(text string) string { return strings.TrimLeft(text, " \t") }

func startsLine(before string) bool {
	before = strings.TrimRight(before, " \t-")
	return before == "" || strings.HasSuffix(before, "\n")
}
