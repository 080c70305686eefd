package distill

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
	"rlhf/internal/words"
)

const (
	// Commands keep their case at the start of a sentence.
	commands phrase.List = "git|npm|pnpm|yarn|npx|pip|uv|cargo|docker|kubectl|terraform|sudo|rm|curl|sed|grep|jest|vitest|pytest|ruff|eslint|gofmt|dbt|sdk"
	// vague words carry a verdict or point at the conversation, and name nothing.
	vague phrase.List = "thumbs|thumb|down|wrong|incorrect|bad|good|great|perfect|excellent|amazing|awesome|nice|job|work|works|worked|working|well|done|correct|right|mistake|error|errors|bug|bugs|" +
		"broken|broke|fail|fails|failed|failing|fixed|gone|ugh|nope|wtf|same|issue|problem|thing|things|stuff|file|one|way|context|provided|feedback|negative|positive|user|response|answer|" +
		"thank|looks|love|better|worse|terrible|awful|useless|try|exactly|wanted|asked|meant|finally|totally|completely|doing|lot|helped|helpful|time|next|youre|none|na|n/a|unknown|test|" +
		"said|told|nothing|happened|changed|getting|crashing|help|sucks|yeah|yep|cool|lgtm|" + english.Swearing
	vagueElsewhere phrase.List = "不对|错了|还是|不行|很好|不错|完美|谢谢|報錯|报错|違います|違う|まだ|動かない|ありがとうございます|ありがとう|完璧です|아직도|여전히|안 돼|감사합니다|" +
		"sigue|fallando|funciona|gracias|perfecto|ainda|errado|obrigado|toujours|marche|merci|immer noch|falsch|funktioniert|danke|не работает|опять|спасибо|отлично"
)

// tidy words a sentence for the record, and leaves code and names as they were.
func tidy(text string) string {
	fields := strings.Split(strings.TrimSpace(text), " ")
	fields = slices.DeleteFunc(fields, func(w string) bool { return english.Swearing.Holds(strings.ToLower(w)) })
	text = strings.TrimRight(words.OneLine(strings.Join(fields, " ")), "!！,;: ")
	text = strings.TrimRight(strings.TrimSuffix(text, " please"), ",")
	first, _, _ := strings.Cut(text, " ")
	first = strings.TrimRight(first, ",:")
	if first == "" || commands.Holds(first) || strings.ContainsFunc(first, notPlain) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

func notPlain(r rune) bool { return !unicode.IsLower(r) && r != '\'' && r != '’' }

// substance counts the words of text that name something.
func substance(text string) int {
	named := phrase.Read(text).Without(vagueElsewhere).Words()
	named = slices.DeleteFunc(named, func(w string) bool { return words.IsStop(w) || vague.Holds(w) || w == "1" })
	return phrase.Text(strings.Join(named, " ")).Len()
}
