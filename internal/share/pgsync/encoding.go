package pgsync

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// asciiJSON escapes all that is not ASCII. The json type keeps escapes as they
// are, so a database in any encoding holds any text.
func asciiJSON(encoded []byte) string {
	var escaped strings.Builder
	for _, unit := range utf16.Encode([]rune(string(encoded))) {
		if unit < utf8.RuneSelf {
			escaped.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&escaped, `\u%04x`, unit)
		}
	}
	return escaped.String()
}

// asUTF8 is SQL for the bytes of a text in UTF-8. A client that names no
// encoding stores UTF-8 unconverted, and converting that would garble it.
func (db *DB) asUTF8(text string) string {
	converted := "convert_to(" + text + ", 'UTF8')"
	if db.conn.PgConn().ParameterStatus("server_encoding") == "UTF8" {
		return converted
	}
	const hexOfUTF8 = "^([0-7].|[cd].[89ab].|e.[89ab].[89ab].|f[0-4][89ab].[89ab].[89ab].)*$"
	stored := "convert_to(" + text + ", getdatabaseencoding())"
	return fmt.Sprintf("CASE WHEN encode(%s, 'hex') ~ '%s' THEN %[1]s ELSE %[3]s END", stored, hexOfUTF8, converted)
}
