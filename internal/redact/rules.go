package redact

import (
	"regexp"
	"strings"
	"sync"
)

// A rule finds secrets by their form. Its pattern is compiled only when a word
// of the text starts with one of its cues, which ordinary prompts rarely do.
type rule struct {
	// cues are in lower case.
	cues []string
	// needs, if set, must be in the text as well.
	needs string
	// The first group that takes part in a match is what gets replaced.
	pattern string
	// accept, if set, has the last word on a match.
	accept func(found string) bool
	// with, if set, is written in place of Mark.
	with string

	once     sync.Once
	compiled *regexp.Regexp
}

const (
	// edge also takes an escaped line break, as in JSON, for the end of a word.
	edge = `(?:\b|\\[nrt])`
	// argument is a shell word, with or without quotes.
	argument = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'` + "`" + `;|&]+))`
	// options are a command's earlier arguments.
	options = `\b(?:[^\n;|&]|\\\r?\n)*?\s`
	// letter is spelled as ranges because \pL takes far longer to compile.
	letter   = `[0-9A-Za-z_\x{C0}-\x{1FFF}\x{3040}-\x{D7FF}]`
	userName = letter + `+(?:[.@-]` + letter + `+)*`
	keyLabel = `[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`
	keyGap   = `(?:\s|\\+[nr])`
)

var rules = [...]rule{
	// Private keys: whole, without their end, and without their start.
	{cues: []string{"private key"}, pattern: `(?s)(-----BEGIN ` + keyLabel + `.*?-----END ` + keyLabel + `)`},
	{cues: []string{"private key"}, pattern: `(-----BEGIN ` + keyLabel + `(?:` + keyGap + `*(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*|[A-Za-z0-9+/=]{16,}))+(?:` + keyGap + `+[A-Za-z0-9+/=]+(?:…|$))?)`},
	{cues: []string{"private key"}, pattern: `((?:[A-Za-z0-9+/=]{16,}` + keyGap + `*)+(?:[A-Za-z0-9+/=]+` + keyGap + `*){0,2}-----END ` + keyLabel + `)`},

	// Tokens that no prefix gives away; the others are in the table of shapes.
	{cues: []string{".atlasv1."}, pattern: `(\w{14}\.atlasv1\.[\w=-]{40,})`},
	{cues: []string{"q~"}, pattern: `([\w~.]{3}\dQ~[\w~.-]{30,}[\w~-])`},
	{cues: []string{"_mmk"}, pattern: `(\w{36}_mmk)\b`},
	{cues: []string{".acc_", ".acc-"}, pattern: `([a-z]+_\w+\.\w+\.acc[_-][\w-]{10,}\.[\w+/=-]{30,})`},
	{cues: []string{":aa"}, pattern: `(\d{5,}:AA[\w-]{32,})`},
	{cues: []string{"-us1", "-us2", "-us3", "-us4", "-us5", "-us6", "-us7", "-us8", "-us9"}, pattern: `\b([0-9a-f]{32}-us\d\d?)\b`},
	{cues: []string{"0|", "1|", "2|", "3|", "4|", "5|", "6|", "7|", "8|", "9|"}, pattern: `\b\d{15,16}\|([\w-]{27,})`, accept: isScrambled},
	{cues: []string{"contribsys__com"}, pattern: `CONTRIBSYS__COM\W+(\w{8}:\w{8})`},
	{cues: []string{"webhookb2/"}, pattern: `/webhookb2/([\w@/-]{40,})`},
	{cues: []string{"eyj"}, pattern: edge + `(eyJ[\w-]{8,}(?:\.[\w-]+){1,4})`},
	{cues: []string{"hooks.slack.", "webhooks/"}, pattern: `(?:hooks\.slack\.com/(?:services|workflows|triggers)|/api/webhooks/\d+)/([\w/-]{20,})`, accept: isToken},

	{cues: []string{"authorization"}, pattern: `(?i)authorization\\?["']?\s*[:=,]\s*\\?["']?(?:bearer|basic|token|bot|apikey) +([\w.~+/=-]{6,})`, accept: isCredential},
	{cues: []string{"authorization"}, pattern: `(?i)authorization\\?["']?\s*[:=]\s*\\?["']?([\w.~+/=-]{16,})`, accept: isRandomToken},
	{cues: []string{"bearer "}, pattern: `(?i)\bbearer +([\w.~+/-]{11,}[\w=]=*)`, accept: isRandomToken},
	{cues: []string{"cookie:"}, pattern: `(?i)\bcookie: *[\w.-]+=([^\s"']+(?: [\w.-]+=[^\s"']+)*)`, accept: isLiteral},
	{cues: []string{"://"}, needs: "@", pattern: `://[^\s/:@"']*:([^\s/"']+)@`, accept: isLiteral},
	// A password with a slash must not be a port and a path, which only a database's URL rules out.
	{cues: []string{"://"}, needs: "@", pattern: `://[^\s/:@"'\[]*:([^\s/@"']*/[^\s@"']*)@[\w\[]`, accept: isNotPortAndPath},
	{cues: []string{"postgres", "mysql:", "redis", "amqp", "mongodb"}, needs: "@", pattern: `\b(?:postgres|postgresql|mysql|rediss?|amqps?|mongodb)(?:\+\w+)?://\w*:(\d+/[\w/+=]*)@\w`},
	{cues: []string{"@tcp", "@unix(", "@("}, pattern: `[\w.-]:([^\s"'/][^\s"']*)@(?:tcp[46]?|unix)?\([^\s)]*\)/`, accept: isLiteral},
	{cues: []string{"sqlplus ", "jdbc:oracle:"}, pattern: `(?:sqlplus +(?:-\w+ +)*|jdbc:oracle:\w+:)\w+/([^\s@"']+)`, accept: isLiteral},
	{cues: []string{"://"}, needs: "@", pattern: `://([\w-]{20,})@`, accept: isRandomToken},
	{cues: []string{"sig=", "signature="}, pattern: `(?i)[?&](?:sig|[\w-]*signature)=([\w%+/=-]{16,})`},

	{cues: []string{"curl "}, pattern: `\bcurl` + options + `(?:-[a-zA-Z]*[uU] *|--(?:proxy-)?user[ =])(?:"[^":\n]*:([^"\n]+)"|'[^':\n]*:([^'\n]+)'|[^\s:"']*:` + argument + `)`, accept: isLiteral},
	{cues: []string{"mysql", "mariadb"}, pattern: `\b(?:mysql|mariadb)\w*` + options + `-p` + argument, accept: isLiteral},
	{cues: []string{"mysql", "mariadb"}, pattern: `\b(?:mysql|mariadb)\w*` + options + `-p +` + argument, accept: isRandomToken},
	{cues: []string{"sshpass", " login ", "mongo"}, pattern: `\b(?:sshpass|(?:docker|podman|az|registry) login|mongo(?:sh|dump|restore))` + options + `-p *` + argument, accept: isLiteral},
	{cues: []string{"redis-cli"}, pattern: `\bredis-cli` + options + `-a +` + argument, accept: isLiteral},
	{cues: []string{"identified by"}, pattern: `(?i)identified by '([^'\n]+)'`, accept: isLiteral},
	{cues: []string{"密码", "密碼", "密钥", "令牌", "パスワード", "비밀번호"}, pattern: `(?:密码|密碼|密钥|令牌|パスワード|비밀번호) *(?:是|为|為|は|는|[:：=]) *([!-~]{3,}[\w!])`, accept: isLiteral},

	{cues: []string{`users\`, "users/"}, pattern: `\b([A-Za-z]:[\\/]+(?i:users)[\\/]+(?:` + userName + ` ){1,2}` + userName + `)\\`, accept: isPersonalFolder, with: "~"},
	{cues: []string{`users\`, "users/"}, pattern: `\b([A-Za-z]:[\\/]+(?i:users)[\\/]+` + userName + `)`, accept: isPersonalFolder, with: "~"},
	{cues: []string{"home/", "users/"}, pattern: `(?:^|[^\w.~/})\]*@-]|file://|\\[nrt]|\s-[A-Za-z])((?:/var)?/home/` + userName + `|(?:(?:/mnt)?/[a-z])?/Users/` + userName + `)`, accept: isPersonalFolder, with: "~"},
}

// applyRules applies those for secrets, and if asked those for home folders.
func applyRules(text string, homes bool) string {
	lower := strings.ToLower(text)
	pairs := pairsIn(lower)
	for i := range rules {
		if r := &rules[i]; (homes || r.with == "") && r.isCued(lower, &pairs) {
			text = r.apply(text)
		}
	}
	return text
}

func (r *rule) isCued(lower string, pairs *pairSet) bool {
	for _, cue := range r.cues {
		if pairs.mayHold(cue) && startsWord(lower, cue) {
			return strings.Contains(lower, r.needs)
		}
	}
	return false
}

func (r *rule) apply(text string) string {
	r.once.Do(func() { r.compiled = regexp.MustCompile(r.pattern) })
	with := Mark
	if r.with != "" {
		with = r.with
	}
	var out strings.Builder
	done := 0
	for _, match := range r.compiled.FindAllStringSubmatchIndex(text, -1) {
		group := match[2:]
		for group[0] < 0 {
			group = group[2:]
		}
		found := text[group[0]:group[1]]
		isDone := len(found) <= len(Mark) && strings.HasPrefix(text[group[0]:], Mark)
		if !isDone && (r.accept == nil || r.accept(found)) {
			out.WriteString(text[done:group[0]])
			out.WriteString(with)
			done = group[1]
		}
	}
	return out.String() + text[done:]
}
