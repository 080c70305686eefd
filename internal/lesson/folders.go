package lesson

import "strings"

// SplitFolders parts the folders of a Within from those that it leaves out.
func SplitFolders(folders []string) (included, excluded []string) {
	for _, folder := range folders {
		if name, out := strings.CutPrefix(folder, "!"); out {
			excluded = append(excluded, name)
		} else {
			included = append(included, name)
		}
	}
	return included, excluded
}

// DescribeFolders says a Within in words, with lead before the folders that it includes.
func DescribeFolders(lead string, folders []string) string {
	included, excluded := SplitFolders(folders)
	var parts []string
	if len(included) > 0 {
		parts = append(parts, lead+" "+strings.Join(included, ", "))
	}
	if len(excluded) > 0 {
		parts = append(parts, "not in "+strings.Join(excluded, ", "))
	}
	return strings.Join(parts, ", ")
}
