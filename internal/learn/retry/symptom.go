package retry

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"rlhf/internal/redact"
	"rlhf/internal/words"
)

// symptom is the little that is kept of a failed command's output.
type symptom struct {
	// Cue is a piece of the error that will be the same next time.
	Cue string `json:"cue"`
	// Gist stands in for Cue if no piece reads as an error. It tells failures apart, and cues nothing.
	Gist string `json:"gist,omitempty"`
	// Lacks is set if something was not found, and Forbidden if a permission was missing.
	Lacks     bool `json:"lacks,omitempty"`
	Forbidden bool `json:"forbidden,omitempty"`
	// Unreachable is set if a server gave no answer.
	Unreachable bool `json:"unreachable,omitempty"`
	// Ran is set if some tests passed, so the job was found where it was looked for.
	Ran bool `json:"ran,omitempty"`
	// Named are the flags that the output mentions.
	Named []string `json:"named,omitempty"`
}

// The marks are in lower case, and divided by commas.
const (
	lackMarks    = "not found,no module named,cannot find,can't find,could not find,no such,enoent,no rule to,missing,not recognized,unrecognized,not set"
	errorMarks   = "error,fatal,failed,denied,refused,rejected,cannot,could not,unable,problem,unknown,unsupported"
	networkMarks = "refused,to connect,not connect,'t reach,unreachable,timed out,timeouterror,etimedout,connection reset,econnreset"
	// denialMarks are the words of guards, hosts, sandboxes and users.
	denialMarks = "rlhf:,sandbox,seatbelt,not permitted,eperm,read-only file system,erofs,blocked,by policy,by user,by the user,user denied,user rejected,user doesn't want,permission to use,interrupted"
)

const (
	minCue, maxCue = 12, 80
	maxNamed       = 20
	// maxOutput is how much is read of each end of an output.
	maxOutput = 16 << 10
)

// symptomOf fails if the call was denied, or if nothing in its output will be the same next time.
func symptomOf(output string) (s symptom, ok bool) {
	if len(output) > 2*maxOutput {
		head, tail := output[:maxOutput], output[len(output)-maxOutput:]
		_, tail, _ = strings.Cut(tail, "\n")
		output = head[:strings.LastIndexByte(head, '\n')+1] + tail
	}
	output = redact.Text(output)
	var plain []string
	for word := range strings.FieldsSeq(output) {
		if !strings.ContainsAny(word, `/\`) {
			plain = append(plain, word)
		}
		if flag, _, _ := strings.Cut(strings.Trim(word, "`'\".,:()"), "="); isLongFlag(flag) && len(s.Named) < maxNamed && !slices.Contains(s.Named, flag) {
			s.Named = append(s.Named, flag)
		}
	}
	said := strings.Join(plain, " ")
	if hasMark(said, denialMarks) {
		return s, false
	}
	s.Forbidden = hasMark(said, "permission denied,eacces,access is denied")
	s.Ran, s.Unreachable = countsPasses(plain), hasMark(said, networkMarks)
	pieces := stablePieces(output)
	for _, marks := range []string{lackMarks, errorMarks} {
		if at := slices.IndexFunc(pieces, func(piece string) bool { return hasMark(piece, marks) }); at >= 0 {
			s.Cue, s.Lacks = pieces[at], marks == lackMarks
			return s, true
		}
	}
	for line := range strings.Lines(output) {
		if own := stablePieces(line); len(own) > 0 && hasMark(line, errorMarks) {
			pieces = own
			break
		}
	}
	if len(pieces) > 0 {
		s.Gist = pieces[0]
	}
	return s, s.Gist != ""
}

func countsPasses(said []string) bool {
	for i := 1; i < len(said); i++ {
		if count, _ := strconv.Atoi(said[i-1]); count > 0 && strings.HasPrefix(said[i], "pass") {
			return true
		}
	}
	return false
}

// tellingWords is how many a cue needs if it names nothing.
const tellingWords = 4

// isTelling reports whether the cue tells this error from others. A short one that
// names nothing is the system's words or a program's banner, as "Failed to execute goal" is.
func (s symptom) isTelling(program string) bool {
	count := 0
	for word := range strings.FieldsSeq(s.Cue) {
		bare := strings.TrimFunc(word, unicode.IsPunct)
		if bare == program || strings.ContainsAny(word[:1], "'\"`") || strings.ContainsAny(bare, "_-") {
			return true
		}
		if !words.IsStop(words.Fold(bare)) && !hasMark(bare, errorMarks+",fail") {
			count++
		}
	}
	// What is missing may stand first, as in "vitest: not found".
	first, _, _ := strings.Cut(s.Cue, " ")
	return count >= tellingWords || s.Lacks && strings.HasSuffix(first, ":") && !hasMark(first, errorMarks)
}

func isLongFlag(word string) bool {
	return len(word) > 3 && len(word) < 40 && strings.HasPrefix(word, "--") && strings.Trim(word, "-abcdefghijklmnopqrstuvwxyz") == "" && word[2] != '-'
}

func hasMark(text, marks string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Split(marks, ","), func(mark string) bool { return strings.Contains(text, mark) })
}

// stablePieces cuts each line at the words that may differ in another run.
func stablePieces(output string) (pieces []string) {
	for line := range strings.Lines(output) {
		piece := ""
		// Splitting at single spaces keeps each piece an exact part of the output.
		for _, word := range append(strings.Split(strings.TrimRight(line, "\r\n"), " "), "") {
			if isStable(word) && len(piece)+len(word) <= maxCue {
				// An error ends with its sentence, or with the name that it quotes.
				if piece += word + " "; !strings.ContainsAny(word[len(word)-1:], `.!?;'"`) {
					continue
				}
			}
			if piece = strings.Trim(piece, " :,.;"); len(piece) >= minCue && strings.Contains(piece, " ") {
				pieces = append(pieces, piece)
			}
			piece = ""
		}
	}
	return pieces
}

// isStable is false for paths, files' names, numbers, times, secrets, rules and the shell's own name.
func isStable(word string) bool {
	bare := strings.TrimFunc(word, unicode.IsPunct)
	// One digit may end a name, as in python3.
	if last := len(bare) - 1; last > 1 && unicode.IsDigit(rune(bare[last])) {
		bare = bare[:last]
	}
	varies := func(r rune) bool { return unicode.IsDigit(r) || r == '.' || r == ':' }
	return strings.ContainsFunc(bare, unicode.IsLetter) && !strings.ContainsFunc(bare, varies) &&
		!strings.ContainsAny(word, `/\~<>`) && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) &&
		!strings.Contains(word, redact.Mark) && !slices.Contains([]string{"bash:", "zsh:", "sh:", "Output:"}, word)
}
