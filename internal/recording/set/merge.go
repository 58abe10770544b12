package set

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
)

// Merge calls merge for each function, with its shard in each folder and the path that output gives it. It first
// refuses folders that do not hold the same functions.
func Merge(folders []string, output string, merge func(shards []string, path string) error) error {
	var functions []string
	for _, folder := range folders {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return fmt.Errorf("a folder of recordings merges only with other folders: %w", err)
		}
		for _, entry := range entries {
			if function, ok := strings.CutSuffix(entry.Name(), extension); ok && !slices.Contains(functions, function) {
				functions = append(functions, function)
			}
		}
	}
	if functions == nil {
		return fmt.Errorf("%s holds no recording; name the folders that record --shard wrote", folders[0])
	}
	shards := map[string][]string{}
	for _, function := range functions {
		for _, folder := range folders {
			if !has(InFolder(folder), function) {
				return fmt.Errorf("%s lacks %s, which another folder has; record that shard again", folder, function)
			}
			shards[function] = append(shards[function], session.FillIn(InFolder(folder), function))
		}
	}
	pattern, err := patternOf(output)
	if err != nil {
		return err
	}
	for _, function := range functions {
		path, err := prepare(pattern, function)
		if err == nil {
			err = merge(shards[function], path)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", function, err)
		}
	}
	return nil
}
