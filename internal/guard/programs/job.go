package programs

import (
	"slices"
	"strings"
)

// Job is what an invocation is meant to get done, whichever program does it.
type Job struct {
	// Name is the program's family, with its subcommands or the package's script.
	Name string
	// Targets are the other operands.
	Targets []string
	// Flags are spelled NAME or NAME=value, and leave out those that only change what is printed.
	Flags []string
}

// Job reads the invocation so that `npm test` and `pnpm run test` come out the same.
func (inv *Invocation) Job() Job {
	var job Job
	operands := slices.Clone(inv.Operands)
	for _, flag := range inv.Flags {
		if at := slices.Index(operands[inv.Depth:], flag.next); at >= 0 && Among(flag.Name, valuedSettings) {
			flag.Value, operands = flag.next, slices.Delete(operands, inv.Depth+at, inv.Depth+at+1)
		}
		if !Among(flag.Name, "--verbose -v -vv --quiet -q --silent --color --no-color --tb --no-header") {
			job.Flags = append(job.Flags, strings.TrimSuffix(flag.Name+"="+flag.Value, "="))
		}
	}
	depth := inv.Depth
	if inv.RunsPackageScript() {
		depth++
	}
	name := append([]string{inv.Program}, operands[:depth]...)
	switch {
	case Among(inv.Program, packageManagers):
		if name[0] = "npm"; inv.Sub() == "add" {
			name[1] = "install"
		}
	case inv.Program == "podman":
		name[0] = "docker"
	case inv.Program == "uv" && inv.Operand(0) == "pip":
		name = name[1:]
	}
	job.Name, job.Targets = strings.Join(name, " "), operands[depth:]
	return job
}

const packageManagers = "npm pnpm yarn bun"

// RunsPackageScript reports whether the invocation runs a script of package.json.
func (inv *Invocation) RunsPackageScript() bool {
	return Among(inv.Program, packageManagers) && inv.Sub() == "run" && len(inv.Operands) > 1 && (len(inv.Runs()) == 0 || !Known(inv.Operands[1]))
}

// valuedSettings take a value in every program that has them.
const valuedSettings = "--import-mode --rootdir --config --config-file --manifest-path --project --project-dir --directory --dir --cwd --prefix --env-file --settings --platform --python --features -tags -mod"

// IsSetting reports whether a flag says how or where a job is done, and leaves none of it out.
func (inv *Invocation) IsSetting(flag string) bool {
	return Among(flag, valuedSettings) || Among(flag, "--runInBand --legacy-peer-deps --no-build-isolation --all-features") ||
		Among(inv.Program+flag, "go-C git-C pytest-c docker--file make--file mvn--file")
}

// IsToolSetting reports whether a variable only helps a tool to find the code or to run it.
func IsToolSetting(name, value string) bool {
	switch {
	case Among(name, "NODE_OPTIONS GOFLAGS"):
		flag, _, _ := strings.Cut(value, "=")
		return !strings.Contains(value, " ") && Among(flag, "--max-old-space-size --openssl-legacy-provider --experimental-vm-modules -mod -tags -buildvcs")
	case strings.HasSuffix(name, "_ENV") && name != "VIRTUAL_ENV":
		return Among(value, "test testing dev development local")
	case name == "CI":
		return Among(value, "1 true")
	}
	return strings.HasSuffix(name, "PATH") || Among(name, "JAVA_HOME ANDROID_HOME VIRTUAL_ENV DJANGO_SETTINGS_MODULE PYTHONUTF8 PYTHONIOENCODING "+
		"CGO_ENABLED GOWORK GO111MODULE GOTOOLCHAIN RUSTUP_TOOLCHAIN CC CXX LANG LC_ALL TZ")
}

// Prepares reports whether the invocation only sets up the shell for the next command.
func (inv *Invocation) Prepares() bool {
	return Among(inv.Program, "cd pushd pwd export unset source .") || inv.Program == "set" && Among(strings.Join(inv.Args, ""), "-a +a") ||
		Among(inv.Program, "nvm fnm conda mamba pyenv") && Among(inv.Operand(0), "use activate shell")
}

// OnlyLooks reports whether the program is known to change nothing, apart from
// the files that it is told to write and the commands that it runs in turn.
func (inv *Invocation) OnlyLooks() bool {
	switch inv.Program {
	case "git":
		return Among(inv.Sub(), "status diff log show grep blame") || inv.Depth == 0 && Among(inv.Operand(0), "ls-files rev-parse")
	case "pip", "npm", "pnpm", "docker":
		return Among(inv.Sub(), "list ls show freeze why ps images logs") || inv.IsCompose() && Among(inv.Operand(1), "ps logs")
	case "go":
		return Among(inv.Operand(0), "env version") && !inv.Has("-w", "-u")
	case "find":
		return !inv.Has("-delete")
	case "command":
		return inv.Has("-v", "-V")
	}
	return Among(inv.Program, "ls tree cat head tail wc sort uniq cut sed awk jq grep rg stat file diff which whereis type test [ true false echo printf env printenv pwd cd uname whoami id locale ldd ps df du")
}
