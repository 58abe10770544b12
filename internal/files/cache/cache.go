// Package cache keeps what everyfloat builds, in folders that are named by what they were built from.
package cache

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"everyfloat.example/everyfloat/internal/files"
)

// Variable may name the cache's folder.
const Variable = "EVERYFLOAT_CACHE"

// Folder returns the folder for a key, which holds all that its contents depend on. If there is none yet, build fills
// one. It appears whole or not at all, and of several processes that build it at once, the first to finish is kept.
func Folder(key []string, build func(folder string) error) (string, error) {
	root, err := rootFolder()
	if err != nil {
		return "", fmt.Errorf("there is no folder for built files; name one in %s: %w", Variable, err)
	}
	folder := filepath.Join(root, fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q", key))))
	if files.Exists(folder) {
		return folder, nil
	}
	partial, err := os.MkdirTemp(root, "partial-")
	if err != nil {
		return "", fmt.Errorf("cannot keep built files; name another folder in %s: %w", Variable, err)
	}
	defer os.RemoveAll(partial)
	if err := build(partial); err != nil {
		return "", err
	}
	if err := os.Rename(partial, folder); err != nil && !files.Exists(folder) {
		return "", err
	}
	return folder, nil
}

func rootFolder() (root string, err error) {
	if root = os.Getenv(Variable); root == "" {
		if root, err = os.UserCacheDir(); err != nil {
			return "", err
		}
		root = filepath.Join(root, "everyfloat")
	}
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	return filepath.Abs(root)
}
