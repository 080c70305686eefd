package redact

import "strings"

// A shape is a vendor's token: a prefix, then a body of some alphabet and length.
type shape struct {
	prefixes []string
	alphabet string
	// most is zero for a body that may be of any length.
	least, most int
	// accept has the last word on a body. The commoner the prefix, the stricter it is.
	accept func(body string) bool
}

const (
	digits    = "0123456789"
	hexDigits = digits + "abcdefABCDEF"
	capitals  = digits + "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnum     = capitals + "abcdefghijklmnopqrstuvwxyz"
	urlSafe   = alnum + "_-"
	dotted    = urlSafe + ".="
	base64    = alnum + "+/="

	// shortestToken spares ordinary words a look at the table.
	shortestToken = 13
)

var shapes = [...]shape{
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, alnum + "_", 16, 0, isToken},
	{[]string{"glpat-", "glrt-", "gldt-", "glptt-", "glcbt-", "glffct-", "glft-", "glimt-", "glagent-", "gloas-", "glsoat-", "GR1348941"}, urlSafe + ".", 16, 0, isToken},
	{[]string{"AKIA", "ASIA", "ABIA", "ACCA"}, capitals, 16, 16, isToken},
	{[]string{"A3T"}, capitals, 17, 17, isToken},
	{[]string{"A3-"}, capitals + "-", 36, 37, isRandomToken},
	{[]string{"API-"}, capitals, 26, 32, isToken},
	{[]string{"sk-ant-", "sk-proj-", "FLWSECK_TEST-", "FLWSECK-"}, urlSafe, 12, 0, isToken},
	{[]string{"xoxe.xoxb-", "xoxe.xoxp-", "xoxa-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxo-", "xoxp-", "xoxr-", "xoxs-", "xapp-"}, urlSafe, 8, 0, isToken},
	{[]string{"sk_live_", "sk_test_", "sk_prod_", "rk_live_", "rk_test_", "rk_prod_", "whsec_", "sm_aat_", "sm_pat_", "sm_sat_"}, alnum, 10, 0, isToken},
	{[]string{"AIza", "ya29.", "GOCSPX-"}, urlSafe + ".", 20, 0, isToken},
	{[]string{"pypi-Ag", "dckr_pat_", "hvs.", "hvb.", "hvr.", "AGE-SECRET-KEY-", "sha256~", "sq0atp-", "sq0csp-", "HRKU-", "NRAK-", "NRII-"}, urlSafe, 20, 0, isToken},
	{[]string{
		"npm_", "hf_", "api_org_", "gsk_", "r8_", "shpat_", "shpca_", "shppa_", "shpss_", "dop_v1_", "doo_v1_", "dor_v1_", "lin_api_", "sbp_", "ntn_",
		"p8e-", "CLOJARS_", "clojars_", "dp.pt.", "dp.st.", "dp.sa.", "dp.ct.", "pnu_", "rdme_", "rubygems_", "sntryu_", "shippo_live_", "shippo_test_",
		"squ_", "sqp_", "sqa_", "s-s4t2ud-", "s-s4t2af-", "_gitlab_session=",
	}, alnum, 24, 0, isToken},
	{[]string{"sk-", "xai-", "pplx-", "glsa_", "sgp_", "PMAK-", "xkeysib-", "tskey-", "dnkey-", "fo1_", "tk-us-", "nvapi-", "figd_", "sb_secret_"}, urlSafe, 20, 0, isRandomToken},
	{[]string{"ATATT3", "duffel_test_", "duffel_live_", "dt0c01.", "fio-u-", "pscale_tkn_", "pscale_oauth_", "pscale_pw_", "tfp_", "SG."}, dotted, 32, 0, isRandomToken},
	{[]string{"ops_eyJ", "sntrys_", "glc_", "eyJrIjoi", "ABSK", "bedrock-api-key-", "fm1a_", "fm1r_", "fm2_", "ZXlK"}, base64 + "_", 28, 0, isScrambled},
	{[]string{"AKCp", "cmVmd", "EZAK", "EZTK", "EAAM", "EAAC"}, alnum, 54, 0, isToken},
	{[]string{"LTAI"}, alnum, 12, 20, isToken},
	{[]string{"4b1d"}, alnum, 38, 38, func(body string) bool { return !isHex(body) }},
	{[]string{"ico-"}, alnum, 32, 32, isScrambled},
	{[]string{"s."}, alnum, 24, 24, isScrambled},
	{[]string{"EAAA", "AQVN"}, urlSafe, 22, 60, isScrambled},
	{[]string{"YC"}, urlSafe, 38, 38, isScrambled},
	{[]string{"pat.", "sat."}, dotted, 68, 68, isScrambled},
	{[]string{"sl.", "t1."}, dotted, 88, 0, isScrambled},
	{[]string{"pat"}, alnum + ".", 79, 79, func(body string) bool { return body[14] == '.' && isHex(body[15:]) }},
	{[]string{"AAAAAAAAAAAAAAAAAAAAAA"}, alnum + "%", 80, 100, isScrambled},
	{[]string{"dapi", "SK"}, hexDigits, 32, 32, isToken},
	{[]string{"live_", "test_"}, hexDigits, 35, 35, isToken},
	{[]string{"NRJS-"}, hexDigits, 19, 19, isToken},
	{[]string{"pul-"}, hexDigits, 40, 40, isToken},
	{[]string{"access-sandbox-", "access-development-", "access-production-"}, hexDigits + "-", 36, 36, isToken},
	{[]string{"v1.0-"}, hexDigits + "-", 171, 171, isToken},
}

// hideShapes tries the table where a word starts within a long stretch with no space.
func hideShapes(text string) string {
	var out strings.Builder
	done, stretchEnd := 0, 0
	for i := 0; i < len(text); i++ {
		for stretchEnd = max(stretchEnd, i); stretchEnd < len(text) && text[stretchEnd] > ' ' && text[stretchEnd] <= '~'; {
			stretchEnd++
		}
		if stretchEnd-i < shortestToken {
			i = stretchEnd
		} else if opensWord(text, i) && isUnbroken(text[i:i+shortestToken]) {
			if size := tokenAt(text[i:stretchEnd]); size > 0 {
				out.WriteString(text[done:i] + Mark)
				done, i = i+size, i+size-1
			}
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}

// opensWord also takes an escape, such as \n or %3D, for the end of a word.
func opensWord(text string, i int) bool {
	return isNameByte(text[i]) && (i == 0 || !isLetter(text[i-1]) && !isDigit(text[i-1]) ||
		i > 1 && text[i-2] == '\\' || i > 2 && text[i-3] == '%')
}

// isUnbroken spares the parts of paths and code a look at the table. Only
// base64 has a slash so early, and its prefixes have a capital or an underscore.
func isUnbroken(head string) bool {
	i := strings.IndexAny(head, `/:(,"`)
	return i < 0 || head[i] == '/' && strings.ContainsAny(head[:i], "_AIKX")
}

// tokenAt returns the length of the token that text starts with, or zero.
func tokenAt(text string) int {
	// A body is judged by its start, which keeps the scan linear.
	const sampleBytes = 200
	for i := range shapes {
		s := &shapes[i]
		for _, prefix := range s.prefixes {
			if prefix[0] != text[0] || !strings.HasPrefix(text, prefix) {
				continue
			}
			rest := text[len(prefix):]
			body := s.bodyOf(rest[:min(len(rest), sampleBytes)])
			goesOn := len(body) < len(rest) && isLetter(rest[len(body)])
			if len(body) >= s.least && (s.most == 0 || len(body) <= s.most && !goesOn) && s.accept(body) {
				return len(prefix) + len(s.bodyOf(rest))
			}
		}
	}
	return 0
}

// bodyOf leaves out the full stop of the sentence.
func (s *shape) bodyOf(text string) string {
	return strings.TrimRight(text[:len(text)-len(strings.TrimLeft(text, s.alphabet))], ".")
}

// isScrambled tells random letters and digits from a name in camel case, in
// which most characters are small letters that carry on a word.
func isScrambled(text string) bool {
	breaks := 0
	for i := 1; i < len(text); i++ {
		if isUpper(text[i]) || isDigit(text[i]) != isDigit(text[i-1]) {
			breaks++
		}
	}
	return 3*breaks >= len(text) && isToken(text)
}

// vendors have keys with no prefix. Each is listed with its keys' lengths, so
// that a hash beside its name stays.
const vendors = " adafruit:32 airtable:17 algolia:32 alibaba:30 artifactory:64,73 asana:32 atlassian:24 beamer:46 bintray:64,73 bitbucket:64 bittrex:32" +
	" cloudflare:37,40 codecov:32,36 cohere:40 coinbase:64 confluence:24 confluent:16,64 contentful:43 datadog:32,40 discord:32,64 droneci:32" +
	" dropbox:15,64 etsy:24 facebook:32 fastly:32 finicity:20,32 finnhub:20 flickr:32 freshbooks:64 gitter:40 gocardless:45 heroku:36 hubspot:36" +
	" intercom:60 jfrog:64,73 jira:24 kraken:80,84,88,90 kucoin:24,36 launchdarkly:40 linear:32 linkedin:16 looker:24 mailgun:36,50 mapbox:86 mattermost:26" +
	" meraki:40 messagebird:25 netlify:40,41,42,43,44,45,46 newrelic:40,64 nytimes:32 okta:42 plaid:30 privateai:32 rapidapi:50 sendbird:40 sentry:64 snyk:36" +
	" sonar:40 sourcegraph:40 squarespace:36 stripe:32 sumo:64 sumologic:64 twilio:32 travis:22 twitch:30 twitter:25,45,50 xray:64,73 zendesk:40 "

// keyLengths returns those of the vendor that a name ends in, with commas between.
func keyLengths(name string) (lengths string, isVendor bool) {
	last := strings.ToLower(name[strings.LastIndexAny(name, "_- ")+1:])
	_, rest, isVendor := strings.Cut(vendors, " "+last+":")
	lengths, _, _ = strings.Cut(rest, " ")
	return lengths, isVendor
}
