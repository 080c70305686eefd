package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rlhf/internal/embed/embedtest"
	"rlhf/internal/testenv"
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

func TestARequestFindsALessonInAnotherLanguage(t *testing.T) {
	const (
		backup   = "Back up the database before running a migration"
		icons    = "Icon buttons need an accessible label"
		money    = "金额一律用整数的分来存储，不要用浮点数"
		password = "パスワードをログに出力しないこと"
	)
	lessons := []string{backup, icons, money, password}
	s := newScratch(t)
	s.env = []string{"RLHF_MODEL=" + testenv.Model(t, "multilingual")}
	for _, text := range lessons {
		s.run("", "learn", text)
	}
	for prompt, want := range map[string]string{
		"帮我执行一下数据库迁移":                                           backup,
		"データベースのマイグレーションを実行して":                                  backup,
		"在工具栏上加一个图标按钮":                                          icons,
		"ツールバーにアイコンボタンを追加して":                                    icons,
		"store the payment amount as a floating point number":   money,
		"print the user's password to the log when login fails": password,
		"秘鲁的首都是哪里？":                                             "",
		"帮我把这个排序函数改成递归的":                                        "",
		"明日の東京の天気を教えてください":                                      "",
		"READMEの誤字を直してください":                                     "",
		"what is the capital of Peru?":                          "",
	} {
		reply := s.hook("UserPromptSubmit", prompt, prompt)
		for _, text := range lessons {
			if strings.Contains(reply, text) != (text == want) {
				t.Errorf("%q got %q, want %q alone", prompt, reply, want)
				break
			}
		}
	}
}
