package compile

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/files/cache"
	"everyfloat.example/everyfloat/internal/text/words"
)

// A step is a folder of the cache, with what was learnt in building it.
type step struct {
	folder string

	Inputs    []string // every file that was read
	Own       []string // those of them that are the user's, and not the system's
	Searched  []string // further folders in which inputs were looked for
	Sought    []string // the names of headers that the code asked after, which may not exist
	Variables []string // of the environment, which the code read as it was compiled
	State     []string // of all those, as [builder.state] gave it

	Symbols   []symbol
	Bodies    []string // the names of the functions in the source, whether or not it exports them
	Words     []string // other names there that may be of functions
	Warnings  []string
	Pointee   string // the label of the function that a pointer was compiled for
	Failure   string // or why it could not be
	Signature *signature
	Borrowed  []string // the math functions that a program takes from a library
}

// stepFormat changes when a step's meaning does.
const stepFormat, stepFile = "compile 1", "step.json"

// toolVariables change what a compiler reads or makes, and do not show in its identity.
var toolVariables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "SDKROOT"}

// keyedSetting matches the settings that are in the keys of just those steps that they affect.
var keyedSetting = words.Pattern(`^(CC|CXX|RUSTC|RUNNER|(C|CXX|CPP|LD|RUST)FLAGS)=`)

// cached returns the step for a key, and builds it if need be. Which files a step reads is known only once it has run.
// So the key alone finds the first step that was built for it, and if that one's inputs have changed, their present state
// extends the key to find the next.
func (b *builder) cached(key []string, build func(*step) error) (_ *step, err error) {
	key = slices.Concat([]string{stepFormat}, slices.DeleteFunc(b.with.Env(), keyedSetting().MatchString), b.values(toolVariables), key)
	for {
		var built *step
		s := new(step)
		if s.folder, err = cache.Folder(key, func(folder string) error {
			built = &step{folder: folder}
			return b.fill(built, build)
		}); err != nil {
			return nil, err
		}
		text, err := os.ReadFile(s.path(stepFile))
		if err == nil {
			err = json.Unmarshal(text, s)
		}
		if err != nil {
			return nil, fmt.Errorf("the cache is damaged, so delete %s: %w", filepath.Dir(s.folder), err)
		}
		state := b.state(s)
		// Another run may have filled the folder first, from other files of the same names.
		if built != nil && slices.Equal(built.State, s.State) || slices.Equal(state, s.State) {
			b.steps = append(b.steps, s)
			return s, nil
		}
		key = append(key, state...)
	}
}

func (b *builder) fill(s *step, build func(*step) error) error {
	began := time.Now()
	if err := build(s); err != nil {
		return err
	}
	madeHere := func(path string) bool { return filepath.Dir(path) == s.folder }
	s.Own = slices.DeleteFunc(s.Own, madeHere)
	s.Inputs = slices.DeleteFunc(append(s.Inputs, s.Own...), madeHere)
	s.Inputs = slices.Compact(slices.Sorted(slices.Values(s.Inputs)))
	clear(b.hashes)
	clear(b.listings)
	s.State = b.state(s)
	for _, path := range s.Inputs {
		info, err := os.Stat(path)
		if err != nil {
			return fmt.Errorf("cannot follow changes to a file that was compiled: %w", err)
		}
		// Its hash might not be that of what was read.
		if info.ModTime().After(began) && info.ModTime().Before(time.Now()) {
			return fmt.Errorf("%s changed while it was being compiled", path)
		}
	}
	text, err := json.Marshal(s)
	if err != nil {
		return err
	}
	return os.WriteFile(s.path(stepFile), text, 0o666)
}

func (s *step) path(file string) string { return filepath.Join(s.folder, file) }

// ownText returns the text of the user's files whose names have a suffix.
func (s *step) ownText(suffix string) string {
	var all []byte
	for _, path := range s.Own {
		if strings.HasSuffix(path, suffix) {
			text, _ := os.ReadFile(path) // the compiler has read it
			all = append(all, text...)
		}
	}
	return string(all)
}

// state returns the hashes of a step's inputs, in order. After them comes every file that a search could find in place
// of one, so that a new header or library which hides an old one is noticed.
func (b *builder) state(s *step) (state []string) {
	names, folders := map[string]bool{}, map[string]bool{}
	for _, path := range s.Inputs {
		if _, known := b.hashes[path]; !known {
			b.hashes[path], _ = files.Hash(path) // one that is gone has changed
		}
		state, folders[filepath.Dir(path)] = append(state, b.hashes[path]), true
		if stem, ok := strings.CutSuffix(filepath.Base(path), ".a"); ok {
			names[stem+".so"], names[stem+".dylib"] = true, true
		} else if stem, ok := strings.CutSuffix(filepath.Base(path), ".so"); ok {
			names[stem+".a"] = true
		}
	}
	for _, path := range slices.Concat(s.Inputs, s.Sought) {
		for part := range strings.SplitSeq(filepath.ToSlash(path), "/") {
			names[part] = true
		}
	}
	for _, folder := range slices.Concat(slices.Sorted(maps.Keys(folders)), s.Searched) {
		state = append(state, b.entries(folder, names)...)
	}
	return append(state, b.values(s.Variables)...)
}

// entries returns the paths below a folder that are made of these names.
func (b *builder) entries(folder string, names map[string]bool) (paths []string) {
	if _, known := b.listings[folder]; !known {
		b.listings[folder], _ = os.ReadDir(folder) // one that is missing holds nothing
	}
	for _, entry := range b.listings[folder] {
		if !names[entry.Name()] {
			continue
		}
		if path := filepath.Join(folder, entry.Name()); entry.IsDir() {
			paths = append(paths, b.entries(path, names)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

// foldersIn returns the folders that variables such as CPATH list.
func (b *builder) foldersIn(variables ...string) (folders []string) {
	for _, variable := range variables {
		folders = append(folders, filepath.SplitList(b.with.Get(variable))...)
	}
	return folders
}

func (b *builder) values(variables []string) (values []string) {
	for _, variable := range variables {
		values = append(values, variable+"="+b.with.Get(variable))
	}
	return values
}
