package llamacpp

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"rlhf/internal/config"
	"rlhf/internal/llm"
)

func TestTheServerKeepsToASchemaAndExplainsARefusal(t *testing.T) {
	url := startServer(t)
	ask := func(key, prompt string) (llm.Answer, error) {
		t.Setenv("SERVER_KEY", key)
		model, err := llm.Choose(config.Reflect{Model: url, KeyVariable: "SERVER_KEY", Timeout: 2 * time.Minute}, "")
		if err != nil {
			t.Fatal(err)
		}
		// The prompt names neither field, so only the schema can bring them about.
		return model.Ask(t.Context(), llm.Request{Prompt: prompt, Schema: json.RawMessage(
			`{"type":"object","required":["capital"],"properties":{"capital":{"enum":["Lima","Paris","Oslo"]},"by_the_sea":{"type":"boolean"}}}`)})
	}

	answer, err := ask(apiKey, "Which city is the seat of the government of France?")
	if err != nil || gjson.GetBytes(answer.JSON, "capital").Str != "Paris" || !gjson.GetBytes(answer.JSON, "by_the_sea").Exists() || answer.Tokens == 0 {
		t.Errorf("got %s, %d tokens, %v", answer.JSON, answer.Tokens, err)
	}
	if _, err := ask("wrong", "Hello"); err == nil || !strings.Contains(err.Error(), "check the key in SERVER_KEY") {
		t.Errorf("with a wrong key: %v", err)
	}
	if _, err := ask(apiKey, strings.Repeat("word ", 9000)); err == nil || !strings.Contains(err.Error(), "lower reflect.brief_chars") {
		t.Errorf("with a long brief: %v", err)
	}
}
