package compile

import (
	"rlhf/internal/english"
	"rlhf/internal/english/phrase"
)

// Words that open a clause.
const (
	leadIns = english.InThisProject + "|,|please|and|but|also|so|just|oh|ok|okay|hey|ugh|again|nope|seriously|remember|remember that|note|btw|from now on|going forward|in future|in the future|next time|here|i told you|i told you to" +
		"|i said|i already said|for the last time|as a rule|rule|important|yes|actually"
	// demands open an order to do something.
	demands phrase.List = "always|only|only ever|you|we|you should|you must|you need to|you have to|we should|must|make sure|make sure to|make sure you|make sure that|be sure to|ensure|remember to|" +
		"dont forget to|never forget to|do not forget to|i want you to|can you|could you|first|should be"
	politeOrders phrase.List = "can you stop|could you stop|can you please stop|could you please stop|can you always|could you always|can you not|could you not|can you never|could you never|how many times"
	forbids      phrase.List = english.Bans + "|stop|quit|no more|no|not|enough with|stop with|you should never|you must never|you must not|you mustnt|you should not|you shouldnt|you cant|you cannot|you may not|" +
		"you are not allowed to|youre not allowed to|you arent allowed to|you are never to|we dont|we never|we do not|we no longer|we should never|under no circumstances|under no circumstances should you|" +
		"i dont want|i dont want you to|i dont want you|i never want|i never want you to|i do not want you to|i dont want to see|i never want to see|we dont want|make sure you never|make sure you dont|remember not to|" +
		"can you stop|could you stop|can you please stop|could you please stop|can you not|could you not|can you never|could you never|not to|never to|" + softens
	softens  phrase.List = "avoid|try not to|try to avoid|prefer not to|id rather you didnt|id prefer you didnt|refrain from"
	asks     phrase.List = "ask|ask me|check with me|confirm with me|confirm|get my approval|get my ok|get approval|get permission|ask for permission|ask permission|ask for confirmation|ask me first|ask first|check with me first"
	askFirst phrase.List = "ask me first|ask first|check with me first|always ask first|always ask me first"
	chooses  phrase.List = "use|run|prefer|i prefer|its|it is|stick to|stick with|switch to|switched to|moved to|migrated to|be using|go with|were on|are on|this repo uses|this project uses|the project uses|this repo is on|this project is on|this is a|call|pass"
)

// Verbs, by what they take as an object.
const (
	runVerbs phrase.List = "run|running|use|using|do|doing|call|calling|execute|executing|invoke|invoking|try|trying|pass|passing|start|starting|launch|reach for|reaching for|type"
	addVerbs phrase.List = "add|adding|leave|leaving|write|writing|put|putting|insert|inserting|introduce|introducing|import|importing|include|including|commit|committing|sprinkle|sprinkling|hardcode|hardcoding|create|creating"

	editVerbs phrase.List = "touch|touching|edit|editing|edits|edits to|edits in|modify|modifying|change|changing|changes|changes to|changes in|alter|altering|update|updating|write to|writing to|write into|write in|writes to|" +
		"overwrite|overwriting|rewrite|rewriting|mess with|messing with|patch|patching|reformat|reformatting|hand-edit|hand-editing|make changes to|make changes in|append to|write"
	deleteVerbs phrase.List = "delete|deleting|remove|removing|wipe|wiping|erase|move|rename"
	createVerbs phrase.List = "create|creating|add|adding|generate|generating|put|putting|new|make|making|save|saving|writing"
	readVerbs   phrase.List = "read|reading|open|opening|look at|look in|looking at|view|cat|print|access|accessing|peek at"
	// makes says that a file is a program's own work.
	makes     phrase.List = "generates|writes|owns|manages|creates"
	fileVerbs             = editVerbs + "|" + deleteVerbs + "|" + createVerbs + "|" + readVerbs
)

// Words around an object.
const (
	adverbs     phrase.List = "ever|ever ever|you|you ever|just|manually|manual|directly|direct|hand|blindly|please|again|go|even|keep|casually"
	determiners phrase.List = "the|a|an|any|my|our|your|those|these|that|this|all|bare|plain|raw|global|system|old|more|either|stray|of|directly|every"
	joiners     phrase.List = "or|and|nor|,"
	contrasts   phrase.List = "not|and not|instead of|rather than|over|in place of|never"
	exceptions  phrase.List = "except|except for|other than|apart from|outside|outside of|but not|besides"
	places      phrase.List = "in|under|inside|inside of|within|into|to|from|anywhere in|anywhere under|at"
	containers  phrase.List = "anything|files|file|code|stuff|everything|contents|folder|folders|dir|directory|directories|tree|source|sources|new"
	reasons     phrase.List = "because|since|cause|cuz|bc|as it|as they|so that|so i|so we|it|its|they|theyre|thats|i|we|otherwise"
	conditions  phrase.List = "if|when|whenever|while|on|in|for|during|against|at|after|before|unless|until|without|with|from|to|inside|outside|except"
	// harmless words after an object leave the rule as broad as it was.
	harmless = english.InThisProject + "|,|ever|again|here|anymore|any more|please|at all|anywhere|anything|everything|directly|by hand|manually|yourself|on your own|for me|for anything|on anything|period|ok|okay|either|though|always" +
		"|in this repository|in the repo|in the project|in the codebase|on this project|on this repo|on this machine|on my machine|in here|command|commands|flag|flags|option|calls|call|statement|statements" +
		"|comment|comments|tag|tags|annotations|directives|keyword|type|types|blocks|stuff|things|files|file|folder|dir|directory|cli|binary|under any circumstances|no matter what|for any reason|from now on" +
		"|going forward|everywhere|all over the place|behind|lying around|around|locally|instead|first|every time|all the time|automatically|alone|for debugging|to debug|like that"
	objects  phrase.List = "comment|comments|tag|tags|annotations|directives|type|types|blocks|statements|binary|flags|folder|dir|directory"
	pronouns             = english.Pronouns + "|those|these|there|in there|that file|this file|those files|these files|that folder|that directory|that dir|that command|that flag"
)

// Words that limit a rule.
const (
	passing = english.ForNow + "|just once|for once|this pr|this task|this change|this commit|this step|this fix|this run|this branch|this ticket|this refactor|this week|for a sec|for a bit|one time|one-off|wait till|wait until" +
		"|hold off"
	permission phrase.List = "without asking|without asking me|without checking with me|without my permission|without permission|without my approval|without approval|without my ok|without my go-ahead|without my say-so|without confirming|without confirmation|" +
		"without explicit|without user|unless the user|without my explicit|without telling me|without being asked|unless i|unless asked|unless told|unless explicitly|until i|before asking|unprompted"
	consent    phrase.List = "approval|permission|confirmation|ok|go-ahead|sign-off|consent|say-so"
	consents   phrase.List = "ask|asks|asked|say|tell|told|approve|approved|confirm|request|requested|instructed|allow|give|ok"
	consenting             = consent + "|" + consents + "|explicitly|explicit|specifically|my|user|me|you|to|so|for|it|one|the|by|otherwise|first|have"
	frozen     phrase.List = "is read only|is read-only|is readonly|are read only|are read-only|is off limits|is off-limits|are off limits|are off-limits|is frozen|are frozen|are immutable|is immutable|" +
		"is not to be edited|is not to be touched|must not be edited|must not be modified|must never be edited|must never be modified|should never be edited|should never be modified|should not be edited|shouldnt be edited"
	banned phrase.List = "is banned|are banned|is forbidden|are forbidden|is not allowed|are not allowed|isnt allowed|arent allowed|is prohibited|must not be used|should never be used|is a no-go|is off limits|is off-limits"
	// finishing is the agent's ending its turn.
	finishing phrase.List = "finish|finishing|stop|stopping|done|finished|say|saying|claim|claiming|tell me|telling me|declare|declaring|call it|calling it|report|reporting|hand|handing|wrap up|wrapping up|end your turn|ending your turn|mark|marking"
)
