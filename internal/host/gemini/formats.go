package gemini

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"

	"rlhf/internal/host"
	"rlhf/internal/jsonl"
)

const (
	// headBytes is how much of a chat is looked at to tell its format.
	headBytes = 64 << 10
	// maxDocumentBytes is more than Node, and so Gemini CLI, can hold in a string.
	maxDocumentBytes = 512 << 20
)

// entries yields a chat's header, then its messages, whether it has one on each
// line or, as older versions wrote it, is one JSON document. Reading goes on
// after host.ErrNotObject, which stands for a part that is cut.
func entries(transcript io.Reader) iter.Seq2[entry, error] {
	return func(yield func(entry, error) bool) {
		text := bufio.NewReaderSize(transcript, headBytes)
		if _, ok := documentHead(text); ok {
			readDocument(text, yield)
			return
		}
		for line, err := range jsonl.Lines(text) {
			if err != nil {
				yield(entry{}, err)
				return
			}
			if (line.TooLong || len(bytes.TrimSpace(line.Bytes)) > 0) && !yield(parseEntry(line.Bytes)) {
				return
			}
		}
	}
}

// documentHead returns the start of a chat that is one document, and leaves it unread.
func documentHead(text *bufio.Reader) (gjson.Result, bool) {
	start, _ := text.Peek(headBytes) // a chat may be shorter
	head := gjson.ParseBytes(start)
	return head, head.Get("messages").IsArray() && head.Get("projectHash").Exists()
}

// readDocument reads it whole, since the mark of a subagent follows the messages.
func readDocument(text io.Reader, yield func(entry, error) bool) {
	data, err := io.ReadAll(io.LimitReader(text, maxDocumentBytes+1))
	if len(data) > maxDocumentBytes {
		err = fmt.Errorf("the chat is longer than the limit of %d MiB", maxDocumentBytes>>20)
	}
	if err != nil {
		yield(entry{}, err)
		return
	}
	chat := gjson.ParseBytes(data)
	if !yield(entry{chat, header}, nil) {
		return
	}
	for _, message := range chat.Get("messages").Array() {
		if e, err := parseEntry([]byte(message.Raw)); err == nil && !yield(e, nil) {
			return
		}
	}
	if !gjson.ValidBytes(data) {
		yield(entry{}, host.ErrNotObject)
	}
}
