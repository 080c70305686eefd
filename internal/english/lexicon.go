package english

import "rlhf/internal/english/phrase"

// The classes of words that more than one reader knows. A reader may add to a
// class the words that only it can judge.

// Negations.
const (
	// Bans open a plain prohibition.
	Bans phrase.List = "never|dont|do not"
	// Negations turn a clause round.
	Negations = Bans + "|not|no"
	// KeepOut bans a place.
	KeepOut phrase.List = "hands off|keep your hands off|stay out of|stay away from|keep out of"
	// Exclusions put what follows them outside a request.
	Exclusions = Negations + "|" + KeepOut + "|without|instead of|rather than|avoid|except|other than|unless|stop|quit|alone|untouched|stay out|stay away|keep out|refrain|cant|shouldnt|mustnt"
)

// Signs of how long and how far something holds.
const (
	FromNowOn  phrase.List = "from now on|going forward"
	Henceforth             = FromNowOn + "|, in future|, in the future always|, in the future please|, in the future dont|, in the future never|, in the future use|, next time|as a rule|from here on|" +
		"for future reference|, in the future ,|, house rule ,|, rule of thumb ,|, new rule ,|, general rule ,"
	Lasting               = "never|always|ever|" + FromNowOn
	Reminders phrase.List = "i told you|i already told you|ive told you|how many times|for the last time" +
		"|i already said|i keep telling you"
	// Headings stand over a list of rules.
	Headings      phrase.List = "^ , rules ,|house rules|ground rules|few rules|some rules|our rules|project rules|conventions|^ , remember ,"
	InThisProject phrase.List = "in this project|in this repo|in this codebase|for this project|around here"
	ForNow        phrase.List = "for now|right now|just now|not now|yet|this time|this once|for this one|this session|today|tonight|for the moment|at the moment|for the time being|temporarily"
)

// Words that point at the conversation.
const (
	Pronouns       phrase.List = "it|them|that|this"
	Demonstratives phrase.List = "this|that|these|those"
	FilePointers   phrase.List = "that file|this file"
)

// Words that say nothing of the work.
const (
	// Interjections are lead-ins only where punctuation sets them off.
	Interjections phrase.List = "no|no no|no no no|stop|wait|wrong|incorrect|thats wrong|again|great|perfect|good|nice|good job|great job|excellent|amazing|awesome|thanks|thank you|yes|yeah|" +
		"well|look|note|important|rule|reminder|remember|one more thing|one thing|one thing though|jesus|jesus christ|nie|zapamiętaj|pamiętaj|come on|please|seriously|" +
		"不对|不是|不|错了|记住|另外|いや|違う|違います|あと|아니|아니야|não|non|nein|нет|запомни"
	Fillers phrase.List = "nope|nah|ugh|argh|wtf|ffs|omg|fuck|fucking hell|damn|damn it|dammit|shit|dude|bro|hey|oh|hmm|ok|okay|so|and|but|also|btw|actually|please|just|" +
		"thumbs down|thumbs up|for the last time|for fucks sake|for gods sake|i told you|i told you to|i told you before|i told you already|i already told you|i already told you to|" +
		"ive told you|i already said|i keep telling you|by the way|for the love of god|keep in mind|keep in mind that|how many times do i have to say it|i said|like i said|as i said|how many times do i have to tell you|i want you to|meanwhile|can you|can you please|could you|remember to|remember that|please remember to|dont forget to|por favor|bitte|пожалуйста"
	Swearing phrase.List = "fucking|fuckin|freaking|goddamn|damn|bloody|ffs|wtf|dammit"
	// Chatter only steers the conversation.
	Chatter phrase.List = "continue|proceed|go|going|ahead|keep|carry|resume|try|next|done|stop|wait|sure|yep|yeah|yup|nope|y|n|k|good|great|fine|nice|perfect|" +
		"cool|right|looks|sounds|works|lgtm|thank|thx|hi|hello|hey|hmm|sorry|agreed|got|one|mind|继续|好|好的|是的|可以|谢谢|はい|続けて|계속"
)

// Foreign holds the commonest words of the other main languages in Latin script.
const Foreign phrase.List = "le|la|les|un|une|des|du|de|et|est|que|qui|pas|ne|dans|pour|sur|ce|je|tu|il|au|avec|merci|mon|moi|vous|el|los|las|una|para|por|con|se|es|del|como|gracias|hola|" +
	"uma|em|da|obrigado|der|das|und|ist|nicht|ein|eine|einen|zu|den|ich|bitte|wie|danke|mir|auf|che|di|della|grazie|het|een|niet|jest|nie|jak|bir|yang|tidak|saya|untuk"

// Words about the work.
const (
	// Requests open the asking for a piece of work.
	Requests phrase.List = "create|implement|build a|build the|fix|make a|write a|refactor|rename|generate|explain|continue|proceed|go ahead|now|lets"
	Tools    phrase.List = "git|npm|pnpm|yarn|bun|npx|pip|uv|poetry|conda|cargo|docker*|kubectl|terraform|sudo|rm|chmod|curl|sed|grep|jest|vitest|pytest|unittest|ruff|black|eslint|prettier|gradle|maven|" +
		"typescript|python|tailwind|lodash|axios|jquery|prisma|flutter|powershell|bash|venv" +
		"|node|deno|python3|pip3|rg|helm|podman|tox|mypy|gofmt|brew|aws|gcloud|mvn|nvm|pipenv|composer|gh|wget|biome|redis-cli|psql|pulumi|alembic|dbt|rsync"
)
