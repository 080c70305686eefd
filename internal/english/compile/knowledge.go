package compile

import (
	"rlhf/internal/english/phrase"
)

// deeds are the commands behind everyday verbs.
var deeds = []phrase.Entry{
	{"force push|force-push|force pushing|force-pushing|force pushes|force-pushes|forcepush|push force|push with force", "git push --force"},
	{"push tags|push the tags|pushing tags", "git push --tags"},
	{"push|pushing|pushes", "git push"},
	{"commit|committing|commits|make commits|create commits|auto-commit|auto commit", "git commit"},
	{"amend|amending|amends", "git commit --amend"},
	{"rebase|rebasing", "git rebase"},
	{"stash|stashing", "git stash"},
	{"stage|staging", "git add"},
	{"stage everything|stage all files|staging everything", "git add -A|git add ."},
	{"reset", "git reset"},
	{"hard reset|hard-reset|hard resets|hard resetting", "git reset --hard"},
	{"cherry-pick|cherry pick|cherry-picking", "git cherry-pick"},
	{"rewrite history|rewrite git history|rewriting history", "git push --force|git rebase|git commit --amend|git filter-branch"},
	{"delete branches|delete a branch|deleting branches", "git branch -D|git branch -d|git push --delete"},
	{"create branches|create new branches|create a branch|create a new branch|creating branches", "git checkout -b|git switch -c"},
	{"skip hooks|skip the hooks|skip git hooks|skip the git hooks|skip pre-commit|skip pre-commit hooks|skip the pre-commit hook|skip the pre-commit hooks|skipping hooks|skipping the hooks|" +
		"bypass hooks|bypass the hooks|bypass git hooks|bypass pre-commit|bypass pre-commit hooks|bypass the pre-commit hook|bypass the pre-commit hooks|bypassing hooks|bypassing the hooks|--no-verify", "git commit --no-verify|git push --no-verify"},
	{"merge prs|merge a pr|merge pull requests|merging prs|merge your own prs", "gh pr merge"},
	{"open prs|open a pr|opening a pr|create prs|create a pr|creating a pr|open a pull request|create a pull request|opening a pull request|opening prs", "gh pr create"},
	{"merge|merging", "git merge|gh pr merge"},
	{"publish|publishing", "npm publish|pnpm publish|yarn publish|cargo publish|twine upload|uv publish|poetry publish|gem push"},
	{"deploy|deploying", "vercel deploy|vercel --prod|fly deploy|netlify deploy|firebase deploy|wrangler deploy|cdk deploy|serverless deploy|make deploy|npm run deploy"},
	{"install globally|install packages globally|install anything globally|install things globally|install global packages|installing packages globally|installing globally|global installs", "npm install -g|pnpm add -g|yarn global add"},
	{"add dependencies|add new dependencies|add a dependency|add a new dependency|adding dependencies|adding new dependencies|adding a dependency|adding a new dependency|adding any dependencies|new dependencies|add deps|add new deps|new deps|" +
		"install packages|install new packages|installing packages|installing new packages|install dependencies|installing dependencies|install anything|installing anything|add packages|adding packages",
		"npm install *|pnpm add|yarn add|bun add|uv add|poetry add|pip install|cargo add|go get|bundle add|composer require"},
	{"change git config|change the git config|modify git config|touch git config|changing git config", "git config"},
	{"update snapshots|update the snapshots|updating snapshots", "jest -u|vitest -u"},
	{"start the dev server|run the dev server|starting the dev server|running the dev server|start dev servers", "npm run dev|pnpm dev|yarn dev|bun dev|next dev"},
	{"--force-with-lease", "git push --force-with-lease"},
	{"--amend", "git commit --amend"},
	{"--legacy-peer-deps", "npm --legacy-peer-deps"},
	{"--break-system-packages", "pip install --break-system-packages"},
	{"-auto-approve|--auto-approve", "terraform -auto-approve"},
	{"--privileged", "docker --privileged"},
	{"--no-gpg-sign", "git --no-gpg-sign"},
	{"-dskiptests", "mvn -DskipTests"},
}

// rivals are tools that do one job, so that choosing one rules out the others.
// The words of the job may follow a rule without narrowing it.
var rivals = []phrase.Entry{
	{"npm|pnpm|yarn|bun", installing},
	{"pip|pip3|uv|poetry|pipenv|conda|pdm", installing},
	{"jest|vitest|mocha", "test|tests|testing"},
	{"pytest|unittest|nose", "test|tests|testing"},
	{"black|ruff|yapf|autopep8|flake8|pylint|isort", "format|formatting|lint|linting"},
	{"prettier|biome|eslint", "format|formatting|lint|linting"},
	{"docker|podman", "containers|images"},
	{"terraform|tofu", "infra|infrastructure"},
	{"mvn|gradle", "build|builds|building"},
	{"grep|rg|ag", "search|searching|searches"},
	{"curl|wget", "download|downloads|downloading"},
}

const installing phrase.List = "install|installs|installing|add|adding|packages|package|dependencies|deps|management|scripts|python"

// jobOf returns the words for what a tool with rivals does, or nothing.
func jobOf(program string) phrase.List { return phrase.Meaning(program, rivals) }

// displaced lists what naming only the preferred tool forbids.
var displaced = []phrase.Entry{
	{"pnpm", "npm|yarn"},
	{"yarn", "npm|pnpm"},
	{"bun", "npm|yarn|pnpm"},
	{"npm", "yarn|pnpm"},
	{"uv", "pip install|poetry|pipenv"},
	{"poetry", "pip install|pipenv"},
	{"vitest", "jest"},
	{"podman", "docker"},
	{"tofu|opentofu", "terraform"},
}

var tasks = []phrase.Entry{
	{"test|tests|testing|specs|test suite|suite|unit tests", "test"},
	{"lint|linter|linters|linting", "lint"},
	{"format|formatter|formatting", "format"},
	{"typecheck|type check|type-check|typechecker|type checker|typechecking|type checks|typechecks", "typecheck"},
	{"build|builds|building|compile|compiles", "build"},
}

const (
	// everydayWords are programs too, and count as such only on evidence.
	everydayWords phrase.List = "make|go|find|test|black|touch|cat|sleep|time|kill|head|tail|less|more|sort|cut|echo|open|date|watch|which|yes|tree|file|patch|diff|install|just|next|export|source|set|env|" +
		"node|python|ruby|java|swift|dart|bundle|rails|flask|black|serve|screen|top|at|do|say|print|read|split|join|link|mount|service|task|act|air|fly|mix|stack|pod|gem|shell|bash|php|react|tar|zip|code|expo|prisma|rake|clear|history|eval|exec"
	// operations are subcommands of many tools.
	operations phrase.List = "install|uninstall|add|remove|rm|rmi|update|upgrade|publish|deploy|destroy|delete|drop|reset|apply|push|pull|prune|purge|clean|migrate|rollback|downgrade|flush|flushall|flushdb|sync|run|exec|" +
		"build|start|stop|restart|down|up|dev|release|db|fix|audit|get|generate|login|init|test|lint|fmt|format|check|merge|create|import|state|system|volume|serve|seed|tidy|vet|s3|repo|pr|edit|drain|scale|watch|eject|prebuild|typecheck|artisan|ef|database"
	branches phrase.List = "main|master|develop|dev|trunk|production|prod|staging|release"
	remotes  phrase.List = "origin|upstream"
	// dangerousFlags are what makes a corrected command objectionable.
	dangerousFlags phrase.List = "--force|--hard|--no-verify|--amend|--all|--global|--insecure|--privileged|--delete|--volumes|--prod|--recursive|--legacy-peer-deps|--break-system-packages|--force-with-lease|-auto-approve|" +
		"-f|-rf|-fr|-r|-R|-A|-D|-g|-k|-9|-fd|-fdx|-i"
)

// fileClasses are the patterns behind the names of kinds of file.
var fileClasses = []phrase.Entry{
	{"lockfile|lockfiles|lock file|lock files", "*.lock|package-lock.json|pnpm-lock.yaml|bun.lockb|go.sum"},
	{"migration|migrations", "migrations/|**/db/migrate/|**/db/migration/|**/alembic/versions/"},
	{"test|tests|spec|specs|unit tests", testFiles},
	{"e2e tests|playwright tests|cypress tests", "e2e/|cypress/|*.e2e.*|*.cy.*"},
	{"snapshot|snapshots", "*.snap|__snapshots__/"},
	{"dockerfile|dockerfiles", "Dockerfile|Dockerfile.*|*.Dockerfile"},
	{"makefile|makefiles", "Makefile"},
	{"generated|autogenerated|auto-generated", "generated/|__generated__/|*.generated.*|*.gen.*|*_gen.go|*.pb.go|*_pb2.py|*.g.dart"},
	{"vendored", "vendor/|third_party/"},
	{"workflows|ci workflows|github workflows|ci config|github actions|workflow files", ".github/workflows/"},
	{"env file|env files|.env files|dotenv files", ".env|.env.*"},
	{"changelog", "CHANGELOG*"},
	{"readme|readmes", "README*"},
	{"license file", "LICENSE*"},
	{"notebooks", "*.ipynb"},
	{"markdown|md", "*.md"},
	{"typescript|ts", "*.ts|*.tsx"},
	{"javascript|js", "*.js|*.jsx|*.mjs|*.cjs"},
	{"ts/tsx|tsx/ts", "*.ts|*.tsx"},
	{"python|py", "*.py"},
	{"go|golang", "*.go"},
	{"rust", "*.rs"},
	{"ruby", "*.rb"},
	{"kotlin", "*.kt"},
	{"c#|csharp", "*.cs"},
	{"c++|cpp", "*.cpp|*.cc|*.h|*.hpp"},
	{"elixir", "*.ex|*.exs"},
	{"css|stylesheets|styles", "*.css|*.scss|*.less"},
	{"yaml|yml", "*.yaml|*.yml"},
	{"terraform", "*.tf"},
	{"shell scripts|bash scripts", "*.sh"},
	{"components|react components", "*.tsx|*.jsx|*.vue|*.svelte"},
}

const (
	testFiles  phrase.List = "*.test.*|*.spec.*|*_test.*|*_spec.rb|test_*.py|*Test.java|*Test.kt|*Tests.cs|*Test.php|test/|tests/|__tests__/|spec/|e2e/"
	extensions phrase.List = "ts|tsx|js|jsx|mjs|cjs|json|yaml|yml|toml|lock|lockb|md|mdx|txt|py|pyi|go|mod|sum|rs|rb|java|kt|kts|swift|dart|cs|csproj|sln|c|h|cc|cpp|hpp|php|ex|exs|scala|lua|sh|sql|css|scss|html|vue|svelte|xml|" +
		"ini|cfg|conf|env|tf|tfvars|tfstate|hcl|proto|graphql|prisma|csv|parquet|db|sqlite|pem|key|snap|ipynb|gradle|properties|plist|pbxproj|xcodeproj|storyboard|svg|png|po|resx|meta|unity|nix|golden|enc|resolved|erb|jks|keystore"
	bareFiles phrase.List = "gemfile|podfile|pipfile|procfile|jenkinsfile|justfile|codeowners|license"
	// Folders with these names need no slash, the second list only as a place.
	plainFolders phrase.List = "node_modules|vendor|dist|third_party|src|pods"
	placeFolders phrase.List = "lib|app|pkg|internal|cmd|scripts|docs|bin|tools|build|public|examples"
	wholeCode    phrase.List = "code|codebase|source|source code|committed code|project|repo|files|source files"
	shippedCode  phrase.List = "production code|prod code|library code|lib code|app code|application code|non-test code"
)

// constructs are the texts behind the names of things in code.
var constructs = []phrase.Entry{
	{"console.log|console.logs|console logs|console log|console.log()", "console.log"},
	{"print|prints|print statements|print statement|print debugging|debug prints", "print("},
	{"println|printlns", "println"},
	{"printf", "printf("},
	{"debugger", "debugger"},
	{"breakpoint|breakpoints", "breakpoint()|pdb.set_trace"},
	{"todo|todos", "TODO"},
	{"fixme|fixmes", "FIXME"},
	{"any type|any types|explicit any|type any", anyType},
	{"as any", "as any"},
	{"ts-ignore|ts-ignores", "@ts-ignore"},
	{"ts-nocheck", "@ts-nocheck"},
	{"eslint-disable|eslint disable|eslint-disables", "eslint-disable"},
	{"type ignore|type , ignore|# type , ignore|type:ignore", "type: ignore"},
	{"noqa|# noqa", "noqa"},
	{"nolint|//nolint", "nolint"},
	{"unwrap|unwraps|unwrap()", ".unwrap()"},
	{"panic|panics", "panic(|panic!("},
	{"eval", "eval("},
	{"alert|alerts", "alert("},
	{"var", "var"},
	{"goto", "goto"},
	{"process.env", "process.env"},
	{"puts", "puts"},
	{"drop table", "DROP TABLE"},
	{"drop column", "DROP COLUMN"},
	{"unsafe|unsafe blocks", "unsafe {"},
	{"select *|select star", "SELECT *"},
	{"bare except|bare excepts", "except:"},
	{"wildcard imports|star imports|import *", "import *"},
	{"default exports|default export|export default", "export default"},
	{"inline styles|inline style", `style={{|style="`},
	{"latest tag|latest tags", ":latest"},
	{"using namespace std", "using namespace std"},
	{"innerhtml", "innerHTML"},
	{".only", ".only("},
	{".skip", ".skip("},
	{"var_dump", "var_dump("},
}

const (
	anyType   phrase.List = ": any"
	builtins  phrase.List = "print|eval|exec|alert|panic"
	libraries phrase.List = "lodash|underscore|axios|moment|jquery|ramda|enzyme|styled-components|redux"
)

const (
	destructive phrase.List = "deploy|destroy|delete|drop|reset|apply|push|publish|prune|purge|clean|rollback|downgrade|flush|upgrade|migrate|release|sync"
	// otherPrograms are no English words, and need no knowledge of their arguments.
	otherPrograms phrase.List = "dbt|dropdb|createdb|psql|mysql|mongosh|redis-cli|gotestsum|flyway|liquibase|alembic|pulumi|ansible-playbook|heroku|supabase|firebase|wrangler|netlify|vercel|cdk|" +
		"gcloud|gsutil|az|systemctl|launchctl|crontab|ssh|scp|shred|mkfs|nvm|pyenv|virtualenv|xcodebuild|fastlane|ts-node|nodemon|webpack|lerna|twine|kustomize|terragrunt"
	// incidental programs surround the one that a command line is about.
	incidental phrase.List = "cd|echo|ls|cat|head|tail|grep|tee|true|pwd|wc|sort|export|source"
)

// styles are written like code, but name a way of writing it.
const styles phrase.List = "camelcase|pascalcase|snake_case|screaming_snake_case|typescript|javascript|e.g|i.e|ios|macos"
