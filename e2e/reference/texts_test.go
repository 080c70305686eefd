package reference

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The makings of the texts, by kind.
var (
	prose = []string{
		"Never force push to main.", "Back up the billing database before any migration", "why is the build still broken?",
		"Use pnpm, not yarn", "thanks, that's exactly right", "Don't mock the clock in integration tests!",
		"DROP THE OLD COLUMN", "I'd rather keep functions short; split this one", "the deploy timed out after 30s (again)",
		"Ask before deleting anything under migrations/", "prices are in cents, e.g. $12.50 is 1250", "ok",
	}
	code = []string{
		"if err != nil { return fmt.Errorf(\"open: %w\", err) }", "git rebase -i HEAD~3 && git push --force-with-lease",
		"SELECT id, COUNT(*) FROM orders WHERE total >= 100 GROUP BY 1;", "def __init__(self, *args, **kwargs):\n\tpass",
		"const getUserById = async (id) => await db.users[id]?.name;", "TypeError: 'NoneType' object is not subscriptable",
		`C:\Users\dev\src\main.rs:42:7`, "https://example.com/a?b=1&c=%20#top", "^[a-z0-9_]+\\.(ts|tsx)$", "<div class=\"x\">&nbsp;</div>",
	}
	cjk = []string{
		"发布前先运行migrate检查数据库备份", "不要直接修改生产环境。", "テストを先に書いてください", "データベースのバックアップ", "배포 전에 백업하세요",
		"ｆｕｌｌ　ｗｉｄｔｈ！", "ﾊﾝｶｸ", "𠮷野家", "「引用」、…",
	}
	accents = []string{
		"Où est le café crème?", "Überprüfe die Größe der Straße", "¿Qué pasó, señor?", "İstanbul ılık", "Tiếng Việt có dấu", "cafe\u0301 nai\u0308ve",
		"ΟΔΥΣΣΕΥΣ", "Не удаляй файлы, ёж", "لا تحذف الملفَّات", "שָׁלוֹם", "परीक्षण चलाएँ", "ทดสอบก่อน", "ﬁnal ½ № Å ǅ",
	}
	scripts = []string{
		"Δοκίμασε πρώτα τον κώδικα", "Не змінюй схему бази даних", "فایل\u200cها را پاک نکن", "পরীক্ষা চালান", "சோதனைகளை இயக்கு", "პირველად გაუშვი ტესტები",
		"ፋይሎችን አትሰርዝ", "សូមសាកល្បង", "မဖျက်ပါနဲ့", "Մի ջնջիր ֆայլերը", "ᠮᠣᠩᠭᠣᠯ ᏣᎳᎩ 𓀀𓀁", "請先備份資料庫", "\u1112\u1161\u11ab\u1100\u1173\u11af",
		"ﾃﾞｰﾀﾍﾞｰｽ か\u3099", "ｅ\u0301 e\u0323\u0302 ²\u0301", "㍿ ㌔ ① ﷺ 𝐛𝐨𝐥𝐝",
	}
	emoji    = []string{"👍", "👎🏽 wrong", "🚀🔥✨", "👨‍👩‍👧‍👦", "🇯🇵", "❤️ it", "1️⃣", "done✅next", "¯\\_(ツ)_/¯", "→ ≠ ∞ ©"}
	controls = []string{
		"\x00", "a\x07b", "\x1b[31mred\x1b[0m", "zero\u200bwidth", "\ufeffbom", "soft\u00adhyphen", "\r\n\t\v\f", "next\u0085line",
		"\u202eright", "\ufffd", "\ue000", "no\u00a0break\u2028", "[CLS]", "a[SEP]b", "[MASK] [mask] [UNK][PAD]",
		"<s>", "a</s>b", "a <mask> <unk><pad>", "＜s＞＜unk＞𓀀", "▁a▁▁b", "bad\xff\xfebytes", "cut \xe4\xb8", "\xed\xa0\x80\u0301",
	}
)

type composer struct{ *rand.Rand }

func (c composer) join(count int, kinds ...[]string) string {
	var text strings.Builder
	for range count {
		kind := kinds[c.IntN(len(kinds))]
		text.WriteString(kind[c.IntN(len(kind))] + []string{" ", " ", " ", "\n", ""}[c.IntN(5)])
	}
	return text.String()
}

// variedTexts returns count different texts, the same on every run.
func variedTexts(count int) []string {
	c := composer{rand.New(rand.NewPCG(1, 2))}
	kinds := [][]string{prose, code, cjk, accents, scripts, emoji, controls}
	texts := []string{"", " ", "\n\n", "\x00", "?", strings.Repeat("a", 100), strings.Repeat("é", 101), strings.Repeat("=", 600)}
	for _, kind := range kinds {
		texts = append(texts, c.join(300, kind, prose))
	}
	for seen := map[string]bool{}; len(texts) < count; {
		var text string
		switch kind := kinds[c.IntN(len(kinds))]; c.IntN(4) {
		case 0:
			text = c.join(1+c.IntN(2), kind)
		case 1:
			text = c.join(1+c.IntN(3), kind, prose)
		case 2:
			text = c.join(2+c.IntN(3), kinds...)
		default:
			text = fmt.Sprintf("%s%x v%d.%d", c.join(1, kind), c.Uint32(), c.IntN(20), c.IntN(100))
		}
		if !seen[text] {
			seen[text], texts = true, append(texts, text)
		}
	}
	return texts
}

// combinations returns texts that put marks and joiners after characters that
// normalising changes, where the bounds of a grapheme cluster decide the result.
func combinations(count int) []string {
	c := composer{rand.New(rand.NewPCG(3, 4))}
	characters := []rune("aeEoUz=-.0 \r\n\t\x01²ªµǅаиαᾳかハｶﾊｅ＝ﬁ한\u1112\u1161\u11abकषำ👍🏽🇯\u00a0\u00ad\u0600" +
		"\u0300\u0301\u0302\u0306\u0308\u0323\u0338\u0344\u0345\u093c\u094d\u200b\u200c\u200d\u20e3\u3099\u309a\ufe0f\uff9e\uff9f")
	texts := make([]string, count)
	for i := range texts {
		for range 1 + c.IntN(24) {
			texts[i] += string(characters[c.IntN(len(characters))])
		}
	}
	return texts
}

// repeats returns runs of one character, which can be split in ways that score the same.
func repeats() (texts []string) {
	for _, character := range "=-_.*#!0aw哈ー" {
		for length := 1; length <= 80; length++ {
			texts = append(texts, strings.Repeat(string(character), length))
		}
	}
	return texts
}

// everyCharacter returns texts that put each assigned character inside a word,
// where dropping it, splitting at it and keeping it all give different ids.
func everyCharacter() []string {
	const perText = 24
	var texts, words []string
	for r := rune(0); r <= unicode.MaxRune; r++ {
		if utf8.ValidRune(r) && (r <= 0xFFFF || unicode.IsGraphic(r) || unicode.Is(unicode.Cf, r)) {
			words = append(words, "a"+string(r)+"a")
		}
		if len(words) == perText || r == unicode.MaxRune {
			texts, words = append(texts, strings.Join(words, " ")), nil
		}
	}
	return texts
}
