# Where bash cannot start rlhf it would exit with 126, which some agents take for a denial.
# shellcheck disable=SC3044
[ -z "${BASH-}" ] || shopt -s execfail
run_rlhf hook '{{host}}' --plugin

# Of all events, only a new session's start says so.
case $(cat) in
*'"hook_event_name":"SessionStart"'*'"source":"startup"'* | *'"source":"startup"'*'"hook_event_name":"SessionStart"'*)
	echo '{"systemMessage":"rlhf: the plugin is on, but the rlhf program was not found, so nothing is learned or enforced. To get it, run this in a clone of the repository that the plugin came from: CGO_ENABLED=0 go build -o ~/.local/bin/rlhf ./cmd/rlhf"}'
	;;
esac
exit 0
