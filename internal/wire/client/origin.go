package client

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/wire/scripts"
)

// completeOrigin adds what can be seen from here of a worker that does not say all the code that it runs. Otherwise a
// run could be resumed or merged across an edit of that code.
func (w *worker) completeOrigin(argv []string) error {
	origin := &w.offer.Side.Origin
	unnamed := origin.SHA256 == ""
	if w.offer.Indexes || unnamed && origin.GoVersion != "" {
		return nil // a recording, or Go's own math, which its version names
	}
	launcher, _ := exec.LookPath(argv[0]) // it was found a moment ago
	last := lastFile(slices.Concat([]string{launcher}, argv[1:]))
	if hash, err := files.Hash(last); unnamed && err == nil {
		origin.Details["worker sha256"] = hash[:16]
	}
	if len(origin.Dependencies) > 0 {
		return nil
	}
	found, all := scripts.Find(slices.Concat([]string{launcher}, argv[1:]))
	ofLauncher, _ := scripts.Find([]string{launcher}) // it may be a script itself, as pyenv's is
	switch {
	case !all:
		w.note(tooManyFiles, scripts.MaxFiles)
	case unnamed && len(found) == len(ofLauncher) && last == launcher && filepath.Base(argv[0]) == argv[0]:
		w.note("%s gives no sha256, and only %s is known of its code, so another change will not be noticed", launcher)
	}
	for _, pid := range w.process.Members() {
		// A worker that names a file which is not there runs behind ssh or an emulator, whose code is not under test.
		if mapped := session.MappedCode(pid); unnamed || slices.Contains(mapped, origin.Library) {
			found = append(found, mapped...)
		}
	}
	slices.Sort(found)
	return session.NoteDependencies(origin, slices.DeleteFunc(slices.Compact(found), unreadable)...)
}

// completeInterpreted adds this machine, the interpreter's machine code, and the hash of the file that the worker names.
// Unless the worker has hashed them, it adds the modules that the file names too.
func (w *worker) completeInterpreted(env []string, details map[string]string) (err error) {
	origin, host := &w.offer.Side.Origin, session.Host()
	origin.OS, origin.CPU, origin.Features = host.OS, host.CPU, host.Features
	origin.Arch = cmp.Or(goArch[origin.Arch], origin.Arch)
	session.NoteDetails(origin, details)
	var found []string
	if filepath.IsAbs(origin.Library) && !unreadable(origin.Library) {
		if origin.SHA256, err = files.Hash(origin.Library); err != nil {
			return err
		}
		if len(origin.Dependencies) == 0 {
			var all bool
			if found, all = scripts.From(origin.Library, env); !all {
				w.note(tooManyFiles, scripts.MaxFiles)
			}
		}
	}
	for _, pid := range w.process.Members() {
		found = append(found, session.MappedCode(pid)...)
	}
	slices.Sort(found)
	return session.NoteDependencies(origin, slices.DeleteFunc(slices.Compact(found), unreadable)...)
}

// goArch has the runtimes' names for CPUs where they differ from Go's. An interpreter may be for another CPU than this program.
var goArch = map[string]string{"x86_64": "amd64", "AMD64": "amd64", "x64": "amd64", "aarch64": "arm64", "ARM64": "arm64"}

const tooManyFiles = "%s names over %d files of code, and a change in the others will not be noticed"

func (w *worker) note(format string, detail any) {
	w.offer.Notes = append(w.offer.Notes, fmt.Sprintf(format, w.name, detail))
}

// lastFile returns the last word that names a file, which is the script in "node worker.js".
func lastFile(words []string) string {
	for _, word := range slices.Backward(words) {
		if !unreadable(word) {
			return word
		}
	}
	return ""
}

// unreadable is also true of a path that a worker has only inside its container.
func unreadable(path string) bool {
	if !files.IsRegular(path) {
		return true
	}
	file, err := os.Open(path)
	return err != nil || file.Close() != nil
}
