package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"rlhf/internal/guard/programs"
	"rlhf/internal/guard/tool"
	"rlhf/internal/lesson"
)

// Readers lists the programs that only read the files that they are given.
const Readers = "cat head tail less more bat nl tac wc cut sort uniq diff cmp strings xxd od hexdump base64 paste"

func (w *walker) record(f frame, file File) {
	if file.Path == "-" || f.env.remote {
		return
	}
	file.Path, file.Step = f.env.resolve(file.Path), len(w.out.Runs)
	if !strings.HasPrefix(file.Path, Unknown) && !strings.HasPrefix(file.Path, "/dev/") && len(w.out.Files) < maxSteps {
		w.out.Files = append(w.out.Files, file)
	}
}

func (w *walker) access(f frame, access lesson.Access, paths ...string) {
	w.each(f, File{File: tool.File{Access: access}}, paths)
}

func (w *walker) each(f frame, file File, paths []string) {
	for _, file.Path = range paths {
		w.record(f, file)
	}
}

// touch records the files that a program is known to touch.
func (w *walker) touch(inv *programs.Invocation, f frame) {
	switch inv.Program {
	case "rm", "rmdir", "unlink", "shred", "trash", "rimraf":
		w.access(f, lesson.Delete, inv.Operands...)
	case "touch", "truncate":
		w.access(f, lesson.Modify, inv.Operands...)
	case "mkdir":
		w.access(f, lesson.Create, inv.Operands...)
	case "tee":
		file := tool.File{Access: lesson.Modify, Added: f.stdin, Whole: !inv.Has("--append")}
		w.each(f, File{File: file, Captured: f.stdin == ""}, inv.Operands)
	case "cp", "mv", "ln", "rsync":
		w.transfer(inv.Program, inv.Operands, inv.Value("--target-directory"), f)
	case "sed", "perl", "awk", "jq", "yq", "grep", "rg":
		w.filter(inv, f)
	case "git":
		w.git(inv, f)
	case "find":
		if inv.Has("-delete") {
			w.access(f, lesson.Delete, found(inv)...)
		}
	case "source", ".":
		w.access(f, lesson.Read, inv.Operand(0))
	case "apply_patch", "applypatch":
		for _, file := range tool.ParsePatch(inv.Operand(0) + f.stdin) {
			w.record(f, File{File: file})
		}
	case "dd":
		w.dd(inv, f)
	case "curl", "wget", "sort":
		w.access(f, lesson.Modify, inv.Value("--output"), inv.Value("--output-document"))
	}
	if programs.Among(inv.Program, Readers) {
		w.access(f, lesson.Read, inv.Operands...)
	}
}

func (w *walker) dd(inv *programs.Invocation, f frame) {
	for _, operand := range inv.Operands {
		switch key, name, _ := strings.Cut(operand, "="); key {
		case "if":
			w.access(f, lesson.Read, name)
		case "of":
			w.access(f, lesson.Modify, name)
		}
	}
}

// transfer records a copy, move or link of sources into a folder, or else to
// the last of them.
func (w *walker) transfer(program string, sources []string, folder string, f frame) {
	if folder == "" && len(sources) < 2 {
		return
	}
	if folder == "" {
		target := sources[len(sources)-1]
		sources = sources[:len(sources)-1]
		if info, err := os.Stat(f.env.resolve(target)); len(sources) > 1 || strings.HasSuffix(target, "/") || err == nil && info.IsDir() {
			folder = target
		} else {
			w.access(f, lesson.Modify, target)
		}
	}
	for _, source := range sources {
		if folder != "" {
			w.access(f, lesson.Modify, path.Join(folder, path.Base(source)))
		}
		if program == "mv" {
			w.record(f, File{File: tool.File{Path: source, Access: lesson.Delete}, Moved: true})
		} else if program != "ln" {
			w.access(f, lesson.Read, source)
		}
	}
}

func (w *walker) git(inv *programs.Invocation, f frame) {
	if slices.ContainsFunc(inv.Flags, func(flag programs.Flag) bool { return flag.Name == "-C" && flag.Leading }) {
		f = f.subshell()
		f.env.dir = f.env.resolve(inv.Value("-C"))
	}
	operands := inv.Operands[inv.Depth:]
	switch sub := inv.Sub(); {
	case sub == "rm" && !inv.Has("--cached"):
		w.access(f, lesson.Delete, operands...)
	case sub == "mv":
		w.transfer("mv", operands, "", f)
	case sub == "restore" && (!inv.Has("--staged") || inv.Has("--worktree")):
		w.access(f, lesson.Modify, operands...)
	case sub == "checkout" && slices.Contains(inv.Args, "--"):
		w.access(f, lesson.Modify, inv.Args[slices.Index(inv.Args, "--")+1:]...)
	}
}

// found returns patterns for the files that find lists.
func found(inv *programs.Invocation) []string {
	name := inv.Value("-name")
	if name == "" || inv.Has("-not", "-prune") || slices.Contains(inv.Args, "!") {
		name = Unknown
	}
	var paths []string
	for _, root := range inv.Args {
		if strings.HasPrefix(root, "-") || programs.Among(root, "( !") {
			break
		}
		paths = append(paths, path.Join(root, name))
	}
	return paths
}
