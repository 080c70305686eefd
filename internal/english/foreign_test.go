package english

import "testing"

func TestWrittenInAnotherLanguage(t *testing.T) {
	for text, want := range map[string]bool{
		"发布前先备份数据库":                                          true,
		"把 `UserService` 里的 retry 逻辑拆到单独的文件":                 true,
		"テストを先に書いてください":                                      true,
		"배포 전에 백업하세요":                                        true,
		"Не удаляй файлы без спроса":                         true,
		"Bitte keine Migration ohne Backup ausführen":        true,
		"No borres los archivos sin preguntar, por favor":    true,
		"修一下这个构建错误\n```\nerror: the file was not found\n```": true,

		"":                      false,
		"👍🚀 ship it 🎉":          false,
		"café":                  false,
		"谢谢":                    false,
		"ありがとう":                 false,
		"merci, looks good":     false,
		"Ask José Müller first": false,
		`Set button label "保存して終了する設定"`:        false,
		"Rename `获取用户的全部订单` everywhere":        false,
		"ls -la de/la/les --du":                false,
		"fix this\n```\n// 发布前先备份数据库\n```":     false,
		"Why does the page show 数据库连接失败 here?": false,
	} {
		if got := Read(text).WrittenInAnotherLanguage(); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
