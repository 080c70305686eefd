package redact

import (
	"slices"
	"strconv"
	"strings"
)

// elementSecret locates the secret in an XML element whose name is text[start:end].
func elementSecret(text string, start, end int, kind secrecy) (from, to int, ok bool) {
	const reach = 4096
	before := text[max(0, start-32):start]
	if namespace, has := strings.CutSuffix(before, ":"); has {
		before = strings.TrimRight(namespace, alnum)
	}
	if !strings.HasSuffix(before, "<") {
		return 0, 0, false
	}
	attributes, rest, _ := strings.Cut(text[end:min(len(text), end+reach)], ">")
	inner, closer := strings.TrimLeft(rest, " \t\r\n"), "</"
	if data, has := strings.CutPrefix(inner, "<![CDATA["); has {
		inner, closer = data, "]]>"
	}
	content, _, closed := strings.Cut(inner, closer)
	content = strings.TrimRight(content, " \t\r\n")
	if !closed || strings.HasSuffix(attributes, "/") || strings.Contains(content, "\n") || closer == "</" && strings.Contains(content, "<") {
		return 0, 0, false
	}
	how := stated
	if kind == passwordName {
		how = assigned
	}
	from = end + len(attributes) + len(">") + len(rest) - len(inner)
	return from, from + len(content), value{text: content, offset: 1}.isSecret(text[start:end], kind, how)
}

// valueField reads the second half of a pair, as in name="password" value="…".
func valueField(afterName string) (rest string, ok bool) {
	const quotes = `\"'`
	if rest, ok = strings.CutPrefix(strings.TrimLeft(afterName, quotes+", \t\r\n"), "value"); !ok {
		return "", false
	}
	if rest = strings.TrimLeft(rest, quotes); rest == "" || rest[0] != '=' && rest[0] != ':' || strings.HasPrefix(afterName, " value:") {
		return "", false
	}
	return trimBlanks(rest[1:]), true
}

// vendorSecret locates a key that is given to the bare name of its vendor.
func vendorSecret(text string, start, end int) (from, to int, ok bool) {
	if end-start < len("jira") || end == len(text) || text[end] == ' ' && !strings.HasPrefix(text[end:], " =") {
		return 0, 0, false
	}
	how, rest := linkAfter("", text[end:])
	if how != assigned && how != labelled {
		return 0, 0, false
	}
	lengths, isVendor := keyLengths(text[start:end])
	if !isVendor {
		return 0, 0, false
	}
	v := readValue(rest[:min(len(rest), 100)], how)
	from = len(text) - len(rest) + v.offset
	return from, from + len(v.text), slices.Contains(strings.Split(lengths, ","), strconv.Itoa(len(v.text))) &&
		strings.Trim(v.text, dotted+"+/") == "" && (isHex(v.text) || isScrambled(v.text) || isRandomToken(v.text))
}

// hideManifestData redacts the values under "data:" in a Kubernetes Secret.
func hideManifestData(text string) string {
	const kind, divider = "kind: Secret\n", "\n---"
	if !strings.Contains(text, kind[:len(kind)-1]) {
		return text
	}
	documents := strings.Split(text, divider)
	for d, document := range documents {
		if !strings.Contains(strings.ReplaceAll(document, "\r", "")+"\n", kind) {
			continue
		}
		lines, dataIndent := strings.Split(document, "\n"), -1
		for i, line := range lines {
			indent := len(line) - len(trimBlanks(line))
			name, content, _ := strings.Cut(strings.TrimSpace(line), ":")
			switch content = strings.Trim(content, ` "'`); {
			case (name == "data" || name == "stringData") && content == "":
				dataIndent = indent
			case indent <= dataIndent:
				dataIndent = -1
			case dataIndent >= 0 && len(content) >= 4 && isLiteral(content):
				at := strings.LastIndex(line, content)
				lines[i] = line[:at] + Mark + line[at+len(content):]
			}
		}
		documents[d] = strings.Join(lines, "\n")
	}
	return strings.Join(documents, divider)
}
