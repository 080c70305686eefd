# shellcheck shell=sh
# Written by `go run ./packaging/plugins`.

# run_rlhf becomes rlhf, and returns only if there is none. It starts no other
# program, since a hook pays for each. An app's PATH often lacks these folders.
run_rlhf() {
	command -v rlhf >/dev/null && exec rlhf "$@"
	for program in "$HOME/.local/bin/rlhf" "$GOBIN/rlhf" "$GOPATH/bin/rlhf" "$HOME/go/bin/rlhf" "/usr/local/bin/rlhf" "/opt/homebrew/bin/rlhf" "/usr/bin/rlhf"; do
		[ -f "$program" ] && [ -x "$program" ] && exec "$program" "$@"
	done
}

# Where bash cannot start rlhf it would exit with 126, which some agents take for a denial.
# shellcheck disable=SC3044
[ -z "${BASH-}" ] || shopt -s execfail
run_rlhf hook 'gemini' --plugin

# Of all events, only a new session's start says so.
case $(cat) in
*'"hook_event_name":"SessionStart"'*'"source":"startup"'* | *'"source":"startup"'*'"hook_event_name":"SessionStart"'*)
	echo '{"systemMessage":"rlhf: the plugin is on, but the rlhf program was not found, so nothing is learned or enforced. To get it, run this in a clone of the repository that the plugin came from: CGO_ENABLED=0 go build -o ~/.local/bin/rlhf ./cmd/rlhf"}'
	;;
esac
exit 0
