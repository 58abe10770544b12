package files

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"sync"
)

// Every job hashes the same libraries and interpreters, so the hashes of large files are kept.
const leastKept = 1 << 20

var kept sync.Map // from a path to its hashed

type hashed struct {
	os.FileInfo
	hex string
}

// Hash returns the SHA-256 of a file in hex.
func Hash(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	now, err := f.Stat()
	if err != nil {
		return "", err
	}
	if found, ok := kept.Load(path); ok {
		if was := found.(hashed); os.SameFile(was.FileInfo, now) && was.Size() == now.Size() && was.ModTime().Equal(now.ModTime()) {
			return was.hex, nil
		}
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, f); err != nil {
		return "", err
	}
	text := hex.EncodeToString(hash.Sum(nil))
	if now.Size() >= leastKept {
		kept.Store(path, hashed{now, text})
	}
	return text, nil
}
