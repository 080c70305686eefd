package detect

import (
	"slices"
	"strings"

	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

// A cue is a class of phrases that point the same way. A positive weight is
// praise and a negative one blame; under 1 it is only a hint. The learned heads
// decide what each class is worth.
type cue struct {
	name     string
	weight   float64
	explicit bool
	phrases  phrase.List
}

// Each entry is constant, so the table is laid out by the linker.
var cues = [...]cue{
	{"verdict-up", 1.5, true, ", good job|good job ,|great job|nice job|great work|good work|nice work|excellent work|amazing work|well done|" +
		", great ,|, excellent ,|, amazing ,|, perfect ,|, correct ,|thats correct|that is correct|thats perfect|thats great|thats amazing|thats excellent|" +
		"this is perfect|this is great|this is amazing|this is excellent|that is perfect|that worked"},
	{"verdict-down", -1.5, true, ", wrong ,|^ , wrong|, incorrect ,|^ , mistake ,|^ , error , $|^ , bug , $|thats wrong|that is wrong|this is wrong|its wrong|" +
		"that was wrong|youre wrong|you are wrong|thats incorrect|that is incorrect|this is incorrect|that failed|a mistake ,|your mistake|made a mistake|" +
		"thats a bug|thats an error|you introduced"},
	{"praise", 1.2, false, "^ , great|^ , perfect|^ , excellent|^ , awesome|^ , nice|ok great|ok perfect|ok good|, awesome ,|, nice ,|, good ,|, cool ,|, brilliant|, beautiful ,|, fantastic|, wonderful|" +
		"^ , good|^ , cool|yes perfect|yes exactly|thats good|thats nice|this is good|thats awesome|looks better|looks right|great idea|good idea|good point|looks good|looks great|looks perfect|looks amazing|looks nice|look good|look great|looking good|looking great|lgtm|love it|love this|love the|i love|i like it|i like that|i like how|i liked|i like the|" +
		"much better|thats better|very good|very nice|good catch|nice catch|good call|nailed it|spot on|exactly what i|, exactly ,|really helped|keep doing|keep it up|" +
		"很好|不错|完美|太棒|非常好|干得好|做得好|いいね|いい感じ|良い感じ|完璧|素晴らし|すばらし|좋아|좋네|좋습니다|완벽|잘했|perfecto|excelente|genial|muy bien|buen trabajo|" +
		"perfeito|ótimo|muito bom|ficou bom|parfait|très bien|bravo|, super ,|perfekt|sehr gut|gut gemacht|отлично|супер|молодец|идеально|" +
		"cest bien|cest mieux|beaucoup mieux|, nickel|, top ,|impeccable|génial|bien joué|beau travail|bon travail|jaime bien|ficou ótimo|ficou legal|muito melhor|, boa ,|, show ,|gostei|mucho mejor|me gusta|me encanta|, klasse|, prima ,|viel besser|sieht gut aus|świetnie|idealnie|dobra robota|dużo lepiej|wygląda dobrze|perfetto|ottimo|benissimo|harika|mükemmel|çok iyi|здорово|良いですね|良さそう|よさそう|バッチリ|良くなり|挺好|好多了"},
	{"success", 1.1, false, ", it works|, it worked|, that works|, this works|, works ,|, worked ,|this worked|works now|working now|now it works|works great|works perfectly|works well|worked perfectly|worked great|" +
		"that fixed it|that did it|did the trick|, its working|, its fixed|fixed now|可以了|成功了|解决了|動きました|動いた|できました|うまくいきました|直りました|잘 돼|잘 된다|잘 됩니다|해결됐|" +
		"ya funciona|funcionó|, funcionou|deu certo|ça marche ,|funktioniert jetzt|заработало|теперь работает|" +
		"seems to work|seems to be working|works fine|working fine|working well|working great|is working ,|everything works|all good|ça fonctionne ,|ça marche bien|ça fonctionne bien|ça a marché|agora funciona|agora sim|agora foi|teraz działa|już działa|, działa ,|, zadziałało|ora funziona|jetzt geht es|hat geklappt|çalıştı|düzeldi"},
	{"thanks", 1, false, ", thanks|thanks ,|thank you|谢谢|ありがと|고마워|감사합니다|gracias|obrigad*|merci|danke|спасибо|" +
		"cheers|valeu|dzięki ,|dziękuję|grazie|teşekkür*"},
	{"refusal", -1.2, false, "^ , no ,|^ , nope|^ , nah|, no no|^ , no not|^ , no i|^ , no you|^ , no thats|^ , no the|^ , no it|^ , no its|^ , no use|^ , no dont|^ , no we|^ , noo*|, stop ,|^ , wait no|^ , not that|" +
		"不对|不是这|不是的|, 不是 ,|, 不 ,|错了|違う|違います|ちがう|^ , いや|そうじゃな|そうではな|아니야|^ , 아니|아닌데|틀렸|^ , não ,|^ , non ,|^ , nein|^ , нет ,|" +
		"^ , nie ,|^ , nie nie|, non non|^ , mais non|^ , hayır"},
	{"correction", -1.2, false, "not what i|thats not|that is not|this is not|this isnt|that isnt|not like that|not right|not correct|not quite|not good|not perfect|not great|i meant|i didnt ask|i didnt say|i didnt want|i never asked|i never said|" +
		"i dont like|the wrong|is wrong|are wrong|all wrong|makes no sense|doesnt make sense|way too|too complicated|too verbose|overcomplicat*|overengineer*|over-engineer*|is worse|even worse|" +
		"不是我|我是说|我的意思是|有问题|不正确|間違|おかしい|じゃなくて|그게 아니|잘못|이상해|está mal|no es eso|no es lo que|incorrecto|errado|não é isso|cest faux|pas ça|pas ce que|falsch|stimmt nicht|неправильно|неверно|не так|не то|" +
		"cest pas|ce nest pas|je voulais|je parlais|não era|não é assim|errada|quis dizer|nie o to|nie tak|źle|chodziło mi|sbagliat*|non è quello|yanlış"},
	{"reminder", -1.4, false, "i told you|i already told|i already said|i just said|, i said|i asked you|i asked for|how many times|ive told you|我说过|我说了|说了多少|不是说|不是让你|言った|言いました|했잖아|말했|te dije|eu disse|já falei|je tai dit|ich habe gesagt|я же|я просил|" +
		"je tai demandé|javais dit|javais demandé|eu pedi|te pedí|mówiłem|prosiłem|pisałem|ti ho detto|ti avevo|demiştim"},
	{"blame", -1.2, false, "you didnt|you did not|you forgot|you missed|you broke|youve broken|you ignored|you deleted|you removed|you never|you keep|you havent|you have not|you lied|you messed|you failed|you just wiped|you overwrote|" +
		"you skipped|you misunderstood|you still|you are not|youre not|you arent|you shouldnt have|you should have|you were supposed|you said|you claimed|you made up|you edited|you left|" +
		"why did you|why are you|why would you|why do you|why didnt you|why you|why have you|what are you doing|what did you do|who told you|did you even|" +
		"你为什么|你怎么|你没有|你又|你忘|为什么要|勝手に|왜 자꾸|마음대로|por qué has|olvidaste|você não|por que você|pourquoi tu|tu nas pas|warum hast du|du hast nicht|зачем ты|почему ты|ты не|ты сломал|" +
		"tu as oublié|tas oublié|tu as cassé|tu as supprimé|tas pas|pourquoi as-tu|você esqueceu|você quebrou|você removeu|vc não|dlaczego to zrobiłeś|zepsułeś|zapomniałeś|usunąłeś|nie zrobiłeś|nie dodałeś|hai dimenticato|hai rotto|perché hai|unuttun|bozdun"},
	{"persists", -1.3, false, "still broken|still fail*|still not|still no|still doesnt|still does not|still dont|still isnt|still cant|still wrong|still the same|still get*|still see*|still show*|still hav*|still has|still there|still happen*|still crash*|still error*|still missing|still same|is still|are still|its still|^ , still|" +
		"same error|same issue|same problem|same thing ,|, again , $|not again|broken again|failed again|failing again|didnt work|did not work|didnt fix|didnt help|not fixed|nothing changed|no change ,|" +
		"还是不|还是没|还是有|还是报|还是一样|仍然|依然|依旧|又报错|直ってな|直っていな|治ってな|変わってな|変わりません|変わらない|まだエラー|여전히|아직도|그대로|sigue sin|sigue fallando|sigue igual|todavía no|mismo error|ainda não|ainda está|mesmo erro|toujours pas|même erreur|immer noch|все еще|всё ещё|опять|по-прежнему|" +
		"toujours le même|toujours la même|toujours rien|toujours pareil|rien na changé|même problème|continua igual|continua sem|continua dando|continua com|mesmo problema|nada mudou|nadal|dalej nie|wciąż|ten sam błąd|bez zmian|ancora non|stesso errore|hâlâ|aynı hata"},
	{"failure", -1, false, "doesnt work|does not work|not working|isnt working|dont work|its broken|is broken|now broken|nothing happens|nothing happened|" +
		"不行|没有生效|没生效|没反应|動かない|動きません|できてない|できていません|안 돼|안돼|안되|안 되|no funciona|não funciona*|não funcionou|marche pas|fonctionne pas|funktioniert nicht|geht nicht|не работает|" +
		"rien ne se passe|deu erro|não deu certo|nie działa|nic się nie|non funziona|çalışmıyor|olmadı"},
	{"undo", -1, false, ", revert|, undo|please revert|please undo|put it back|change it back|roll it back|改回|撤销|元に戻|되돌려|원복|верни|" +
		"cofnij|przywróć|desfaz|desfaça|deshaz|rückgängig|geri al"},
	{"anger", -1.2, false, "wtf|ffs|ugh|argh|fuck*|shit|bullshit|dammit|damn it|stupid|idiot|useless|terrible|awful|horrible|what the hell|, seriously ,|, come on ,|are you kidding|他妈|傻|ふざけ|mierda|merda|putain|scheiße|бля*|" +
		"merde|porra|kurwa|cazzo"},
	{"doubt", -1, false, "are you sure|you sure ,|i dont think that|i dont think this|i dont think you|i dont think so|i dont think its|i disagree|i thought you|i thought we|didnt you|didnt i|didnt we|shouldnt it|shouldnt you|shouldnt we|isnt it supposed|" +
		"doesnt look|does not look|doesnt seem|does not seem|doesnt match|does not match|not true|你确定|不应该|本当に合って|のでは|じゃないの|じゃん|아니잖|아닌가|아니라|tem certeza|estás seguro|bist du sicher|ты уверен|" +
		"tu es sûr|tes sûr|jesteś pewien|sei sicuro|emin misin"},
	{"dislike", -1, false, "looks bad|looks weird|looks off|looks wrong|looks broken|looks ugly|ugly|messed up|a mess|not enough|unnecessary|not needed|not necessary|too much|too many|too long|too big|too small|too complex|too slow|" +
		"i dont want|i do not want|we dont want|i hate|didnt ask|太复杂|太多|太丑|难看|多余|没必要|不好|不合理|微妙|ダメ|だめ|不要です|いらない|やめて|별로|너무|필요없|필요 없|no me gusta|não gostei|ficou ruim|gefällt mir nicht|не нравится|" +
		"jaime pas|je naime pas|moche|ça ne va pas|ça va pas|nie podoba|bez sensu|non mi piace"},
	{"regression", -1, false, "used to work|was working|worked before|no longer|stopped working|disappeared|now its not|now it doesnt|now i cant|now nothing|now i get|now im getting|after your|your change|your fix|you just|broke|" +
		"不见了|没了|没有变化|消えて|なくなっ|사라졌|없어졌|dejó de|parou de|sumiu|nicht mehr|перестал*|пропал*|" +
		"marche plus|fonctionne plus|disparu*|przestał*|zniknął|zniknęł*"},
	{"symptom", -0.6, false, "i dont see|i do not see|i cant see|i cannot see|cant find|is not|isnt|are not|arent|doesnt|does not|didnt|did not|wont|cant|cannot|missing|nothing|fails|failed|failing|broken|crash*|stuck|incorrect*|wrong|" +
		"没有|无法|报错|失败|不能|ていない|てない|ていません|されない|されません|エラー|않|안 나|안나|에러|오류|não está|não aparece|no aparece|no está|nicht|ошибк*|" +
		"vois pas|saffiche pas|nest pas|manque|erreur|faltou|faltando|nie widzę|nie ma|brakuje|błąd"},
	{"again", -0.6, false, "still|again|anymore|keeps|还是|又|まだ|また|相変わらず|아직|계속|자꾸|todavía|sigue|ainda|continua|encore|wieder|снова|" +
		"toujours|de novo|znowu|ancora|yine"},
	{"objection", -0.6, false, "^ , but|^ , wait|^ , actually|^ , hmm*|^ , hold on|^ , why|^ , huh|^ , um|^ , no|^ , not|^ , dont|^ , do not|^ , please dont|, why is|, why not|instead|supposed to|should have|shouldnt|should not|" +
		"为什么|为啥|怎么还|但是|而不是|不要|なぜ|なんで|^ , でも|ではなく|왜|근데|말고|^ , pero|^ , mas|^ , mais|^ , aber|^ , но|почему|зачем|" +
		"pourquoi|plutôt|por que|por qué|warum|^ , ale|dlaczego|czemu|^ , ma|^ , ama|neden"},
	{"desist", -1.2, false, ", stop using|, stop doing|, stop adding|, stop making|, stop trying|, stop changing|, stop asking|dont do that|dont do this|never do that|do that again|, dont just"},
}

// neutral holds phrases that contain a cue's words and mean something else.
const neutral phrase.List = reassurance + "|thanks in advance|whats wrong|what is wrong|what went wrong|my mistake|i made a mistake|i was wrong|correct me if|" +
	"if it works|if that works|if this works|if that worked|if it doesnt work|if that doesnt work|if that failed|if its wrong|if this is not|if thats not|if you didnt|if you havent|if you are not|if youre not|" +
	"if it looks good|if everything looks good|can you keep|could you keep|sure you didnt|nice to have|good morning|good afternoon|good evening|good night|对不对|是不是|行不行|有没有问题|間違いな|no se"

const reassurance phrase.List = "no worries|no worry|no problem|no prob|no rush|no hurry|no pressure|no biggie|no big deal|no stress|no need|no thanks|no thank you|no idea|no , thanks|no , thank you|" +
	"no , thats fine|no , thats ok|no , thats all|no , its fine|no , its ok|no , go ahead|dont worry|do not worry|dont sweat|dont bother|dont mind|dont hesitate|never mind|nevermind|not a problem|not bad|" +
	"没关系|没问题|不用担心|不要紧|別に|no pasa nada|no te preocupes|pas de souci|pas de problème|pas grave|kein problem|sem problema*|nie ma problemu|nie szkodzi|nessun problema|sorun değil"

func fired(voice *english.Passage, text phrase.Text) []cue {
	var found []cue
	if c, ok := thumb(voice.Text, text); ok {
		found = append(found, c)
	}
	all := text.Without(neutral)
	// "Correct?" and "looks good?" ask for a verdict and don't give one.
	statements := all
	if strings.ContainsAny(voice.Text, "?？") {
		stated := slices.DeleteFunc(slices.Clone(voice.Sentences()), english.IsQuestion)
		statements = phrase.Read(unquoted(strings.Join(stated, "\n"))).Without(neutral)
	}
	for _, c := range &cues {
		if c.weight < 0 && all.Has(c.phrases) || c.weight > 0 && statements.Has(c.phrases) {
			found = append(found, c)
		}
	}
	return found
}

// unquoted drops quotations, which are somebody else's words.
func unquoted(s string) string {
	for _, marks := range [...][2]string{{`"`, `"`}, {"“", "”"}, {"「", "」"}} {
		for {
			before, rest, _ := strings.Cut(s, marks[0])
			_, after, closed := strings.Cut(rest, marks[1])
			if !closed {
				break
			}
			s = before + " `q` " + after
		}
	}
	return s
}
