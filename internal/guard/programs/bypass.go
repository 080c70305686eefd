package programs

import (
	"slices"
	"strings"
)

// Bypass returns the program's name or the flag by which the invocation gets
// round a check, or "".
func (inv *Invocation) Bypass() string {
	if Among(inv.Program, "sudo doas su pkexec") {
		return inv.Program
	}
	for _, flag := range inv.Flags {
		if inv.IsBypass(flag.Name) {
			return flag.Name
		}
	}
	// Outside Maven, a Java property is read as a group of letters.
	for _, arg := range inv.Args {
		if strings.HasPrefix(arg, "-D") && namesBypass(arg) {
			return arg
		}
	}
	return ""
}

// IsBypass reports whether a flag, in its canonical spelling, gets round a check.
func (inv *Invocation) IsBypass(flag string) bool {
	return namesBypass(flag) || Among(flag, "--privileged --admin --hard --no-gpg-sign --no-deps --exit-zero --passWithNoTests -auto-approve --keep-going") ||
		Among(inv.Program+flag, "git-c make-k make-i ssh-o scp-o gradle--exclude-task docker--user docker--cap-add docker--security-opt")
}

// IsBypassSetting reports whether a variable, given as NAME=value, may get round a check.
func IsBypassSetting(setting string) bool {
	name, value, _ := strings.Cut(setting, "=")
	return namesBypass(name) || strings.HasPrefix(value, "-") && namesBypass(value) ||
		strings.HasPrefix(name, "RLHF_") || strings.HasPrefix(name, "GIT_CONFIG") ||
		Among(name, "HUSKY LEFTHOOK GONOSUMDB GOSUMDB GOPRIVATE LD_PRELOAD CURL_CA_BUNDLE GIT_SSH_COMMAND PYTEST_ADDOPTS")
}

// namesBypass goes by the name, since most programs are in no table.
func namesBypass(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, "_", "-"))
	stems := strings.Fields("force verify skip ignore insecure unsafe disable bypass allow trust unauth danger break-system no-check nocheck gpgcheck no-sandbox no-hooks strict-ssl")
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) })
}
