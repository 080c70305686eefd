export RLHF_PLUGIN='{{host}}'
run_rlhf mcp

# With no rlhf, be a server with no tools. An agent would report one that fails,
# and Claude Code would not try it again in the next session.
while read -r message; do
	case $message in *'"id":'*) ;; *) continue ;; esac
	id=${message##*'"id":'}
	case $message in
	*'"method":"initialize"'*) answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"rlhf","version":"0"}}' ;;
	*'"method":"tools/list"'*) answer='"result":{"tools":[]}' ;;
	*'"method":"ping"'*) answer='"result":{}' ;;
	*) answer='"error":{"code":-32601,"message":"rlhf is not installed"}' ;;
	esac
	printf '{"jsonrpc":"2.0","id":%s,%s}\n' "${id%%[,\}]*}" "$answer"
done
