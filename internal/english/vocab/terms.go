package vocab

import "rlhf/internal/lesson"

// A class is a label and the words that select it. Keywords are separated by
// spaces, and "+" joins the words of a phrase.
type class struct{ name, keywords string }

const (
	gitWords  = "git commit push branch merge rebase pull+request pr prs cherry+pick stash squash worktree 提交 分支 合并 コミット ブランチ"
	testWords = "test coverage assert assertion tdd pytest jest vitest unittest rspec playwright cypress maestro e2e mock fixture 测试 テスト"
	keyWords  = "secret password credential auth authentication oauth token api+key access+key private+key ssh+key signing+key keychain keystore vault 密码 密钥 パスワード"
)

// Where classes tie, the earlier one wins.
var (
	scenes = []class{
		{"store-publishing", "publish release app+store play+store google+play play+console fastlane testflight 发布 リリース"},
		{"code-editing", "edit write wrote written implement implementation refactor rename indent indentation 重构"},
		{"git-operations", gitWords},
		{"testing", testWords + " verify"},
		{"debugging", "debug debugger error crash diagnose bug stack+trace traceback exception 调试 报错 デバッグ"},
		{"automation", "api cli script hook workflow automate automation cron pipeline 脚本 スクリプト"},
		{"animation-parity", "animation animate shimmer timing parity 动画 アニメーション"},
		{"credentials", keyWords + " key"},
	}
	domains = []class{
		{"spread", "spread formula"},
		{"flutter", "flutter dart widget pubspec riverpod"},
		{"github", gitWords + " github gh"},
		{"api", "api http https endpoint graphql webhook 接口"},
		{"testing", testWords},
		{"csv", "csv tsv spreadsheet data+export data+storage"},
		{"notification", "notification notify ntfy alert 通知"},
		{"validation", "validate validation validator sanitize sanitise 校验"},
		{"security", keyWords + " security vulnerability env+var environment+variable 安全"},
		{"ci", "ci cicd github+action workflow pipeline jenkins"},
	}
	activities = []class{
		{"implementation", "implement implementation add added create build feature 实现 実装"},
		{"fix", "fix bug bugfix hotfix repair resolve 修复 修正"},
		{"refactor", "refactor restructure simplify cleanup clean+up rename 重构 リファクタ"},
		{"testing", testWords},
		{"documentation", "document documentation doc readme comment docstring changelog 文档 注释 ドキュメント"},
		{"configuration", "config configure configuration setup set+up settings 配置 設定"},
		{"git-operations", gitWords},
	}
	successes = []class{
		{"quick-success", "quick quickly fast efficient speedy 很快"},
		{"deep-success", "thorough thoroughly comprehensive detailed in+depth 全面"},
		{"creative-success", "creative elegant innovative clever 优雅"},
	}
	// Worst first.
	failures = []class{
		{"hallucination", "hallucinate hallucination made+up make+up making+up made+that+up made+it+up made+this+up " +
			"make+things+up making+things+up make+stuff+up making+stuff+up fabricate invent lie lied lying liar dishonest " +
			"false+claim falsely false+promise not+true untrue you+claimed 撒谎 说谎 编造 幻觉 嘘 捏造"},
		{"factual-error", "wrong incorrect incorrectly inaccurate mistaken not+correct not+right 不对 错误 错了 間違"},
		{"insufficient-depth", "incomplete missing missed shallow superficial unfinished partial forgot half+done left+out 不完整 遗漏"},
		{"inefficiency", "slow slowly too+long took+forever inefficient waste wasteful 太慢 遅い"},
	}
	types = []class{
		{string(lesson.Risk), "lie lied lying wrong false claim never don't dont do+not must+not avoid dangerous 不要 禁止 绝不 ないで"},
		{string(lesson.Pattern), "again always keeps keep+doing repeated repeatedly every+time whenever 总是 每次 常に 必ず"},
		{string(lesson.Decision), "decide decision chose chosen approach strategy agreed settled+on going+with 决定 決定"},
		{string(lesson.Preference), "prefer preference want should must rather instead from+now+on i+like 喜欢 应该 以后"},
	}
)
