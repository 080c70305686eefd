package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/embed/embedtest"
)

const (
	multilingualName = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
	chineseLesson    = "迁移之前先备份数据库"
)

func (s *scratch) doctorSuggestsMultilingual() bool {
	out, _ := s.command("", "doctor").Output() // a project without hooks has a problem
	return strings.Contains(string(out), "rlhf model pull multilingual")
}

func TestDoctorSuggestsTheMultilingualModel(t *testing.T) {
	for name, c := range map[string]struct {
		write     func(*scratch)
		suggested bool
	}{
		"nothing":  {func(*scratch) {}, false},
		"a lesson": {func(s *scratch) { s.run("", "learn", chineseLesson) }, true},
		"feedback": {func(s *scratch) { s.run("", "down", "Tu as supprimé les fichiers sans demander") }, true},
		"a prompt": {func(s *scratch) { s.hook("UserPromptSubmit", "s", "ログイン画面にボタンを追加して") }, true},
		"a word, code and an emoji": {func(s *scratch) {
			s.run("", "learn", "Keep the café menu in `菜单数据文件目录/menu.json` 🎉")
			s.hook("UserPromptSubmit", "s", "谢谢 👍")
		}, false},
		"long ago": {func(s *scratch) {
			s.run("", "learn", chineseLesson)
			for _, subject := range strings.Fields("billing search upload login export invoice") {
				s.run("", "learn", fmt.Sprintf("The %s service belongs to the %[1]s team", subject))
			}
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScratch(t)
			s.useFakeModel(1)
			s.run("", "init", "--no-model")
			if c.write(s); s.doctorSuggestsMultilingual() != c.suggested {
				t.Errorf("want suggested to be %v", c.suggested)
			}
		})
	}
}

func TestPullingTheMultilingualModelEndsTheSuggestion(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user()
	s.check(embedtest.WriteMultilingual(hub.dir, 1))
	s.run("", "learn", chineseLesson)
	if !s.doctorSuggestsMultilingual() {
		t.Error("not suggested before the pull")
	}
	s.says(true, "now using "+multilingualName, "model", "pull", "multilingual")
	s.says(true, "already using", "model", "pull", "multilingual")
	s.run("", "learn", migrationLesson)
	if s.doctorSuggestsMultilingual() || s.similarity(migrationLesson) < 0.99 {
		t.Error("the model is still suggested, or unused")
	}
	s.env = []string{"RLHF_MODEL=" + s.modelDir()}
	if s.doctorSuggestsMultilingual() {
		t.Error("suggested though RLHF_MODEL names it")
	}
}

func TestAModelWithNoTokenizerFailsBeforeItsWeights(t *testing.T) {
	hub := newMockHub(t)
	s := hub.user()
	s.check(os.Remove(filepath.Join(hub.dir, "vocab.txt")))
	s.says(false, "neither vocab.txt nor tokenizer.json", "model", "pull", "acme/other")
	if n := hub.count("cdn GET"); n != 0 {
		t.Errorf("%d requests for the weights", n)
	}
}
