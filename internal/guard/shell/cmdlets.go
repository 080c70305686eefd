package shell

import (
	"strings"

	"rlhf/internal/guard/programs"
)

// posixCommand writes one PowerShell command for a POSIX shell. It is called if
// & or a dot comes before it; otherwise a quoted first word is only text.
func posixCommand(words []powerShellWord, called bool) string {
	if len(words) == 0 {
		return ""
	}
	if words[0].quoted && !called {
		return "echo" + posixWords(words)
	}
	for i, word := range words {
		if !word.quoted || i == 0 {
			words[i] = asPath(word)
		}
	}
	// Windows finds a program whatever its case.
	words[0].text = strings.ToLower(words[0].text)
	if programs.Among(words[0].text, "invoke-expression iex") {
		return "eval" + posixWords(words[1:])
	}
	if program := counterpart(words[0].text); program != "" {
		return fileCommand(program, words[1:])
	}
	return posixWords(words)
}

func asPath(word powerShellWord) powerShellWord {
	word.text = strings.ReplaceAll(word.text, `\`, "/")
	return word
}

func posixWords(words []powerShellWord) string {
	var line strings.Builder
	for _, word := range words {
		line.WriteString(" " + word.posix())
	}
	return line.String()
}

// counterpart returns the program that does to files what a cmdlet or its alias does.
func counterpart(cmdlet string) string {
	switch cmdlet {
	case "remove-item", "ri", "rm", "del", "erase", "rd", "rmdir":
		return "rm"
	case "copy-item", "cpi", "cp", "copy":
		return "cp"
	case "move-item", "mi", "mv", "move":
		return "mv"
	case "get-content", "gc", "cat", "type":
		return "cat"
	case "set-content", "out-file", "tee-object":
		return "tee"
	case "add-content", "ac":
		return "tee -a"
	case "new-item", "ni":
		return "touch"
	case "set-location", "sl", "cd", "chdir", "push-location":
		return "cd"
	case "pop-location":
		return "popd"
	case "write-output":
		return "echo"
	}
	return ""
}

func abbreviates(short, parameter string) bool {
	return short != "" && strings.HasPrefix(parameter, short)
}

// fileCommand turns a cmdlet's parameters into the program's flags and operands.
func fileCommand(program string, args []powerShellWord) string {
	var paths, destination, content []powerShellWord
	var flags string
	for i := 0; i < len(args); i++ {
		name, isParameter := strings.CutPrefix(strings.ToLower(args[i].text), "-")
		switch hasValue := i+1 < len(args); {
		case !isParameter || args[i].quoted:
			if program == "echo" || strings.HasPrefix(program, "tee") && len(paths) > 0 {
				content = append(content, args[i])
			} else {
				paths = append(paths, asPath(args[i]))
			}
		case name == "whatif":
			return ":"
		case name == "append":
			flags += " -a"
		case program == "rm" && name == "rf":
			flags += " -rf"
		case program == "rm" && (abbreviates(name, "recurse") || abbreviates(name, "force")):
			flags += " -" + name[:1]
		case hasValue && name == "destination":
			i++
			destination = append(destination, asPath(args[i]))
		case hasValue && name == "value":
			i++
			content = append(content, args[i])
		case hasValue && programs.Among(name, "erroraction ea encoding itemtype type filter include exclude totalcount head tail first last width"):
			i++
		}
	}
	line := program + flags + posixWords(paths) + posixWords(destination)
	if program == "echo" {
		return line + posixWords(content)
	}
	if len(content) > 0 {
		line = "echo" + posixWords(content) + " | " + line
	}
	return line
}
