# run_rlhf becomes rlhf, and returns only if there is none. It starts no other
# program, since a hook pays for each. An app's PATH often lacks these folders.
run_rlhf() {
	command -v rlhf >/dev/null && exec rlhf "$@"
	for program in {{programs}}; do
		[ -f "$program" ] && [ -x "$program" ] && exec "$program" "$@"
	done
}
