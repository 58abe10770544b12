package session

import (
	"debug/elf"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/session/elffile"
	"everyfloat.example/everyfloat/results"
)

// LD_LIBRARY_PATH is meant for one build, but every side's process inherits it.

const systemLibm = "libm.so.6"

// An override is a file that a side got from LD_LIBRARY_PATH.
type override struct {
	given, hash string
	inPlaceOf   string
}

// CheckOverrides refuses a side that got another side's file from LD_LIBRARY_PATH in place of its own. It returns a note
// for each other file that it got in that way.
func CheckOverrides(side Info, all []Info) (notes []string, err error) {
	if !side.Live {
		return nil, nil
	}
	for _, o := range overrides(side.Side) {
		said := fmt.Sprintf("LD_LIBRARY_PATH gives %s the file %s in place of %s", side.Side.Source, o.given, o.inPlaceOf)
		for _, other := range all {
			if other.Live && o.isSharedBy(side.Side, other.Side) {
				return nil, fmt.Errorf("%s, and %s runs it too; unset the variable, or set it for one side alone, as in "+
					"'exec:env LD_LIBRARY_PATH=FOLDER everyfloat worker --impl lib:PATH'", said, other.Side.Source)
			}
		}
		notes = append(notes, said)
	}
	return notes, nil
}

func overrides(side results.Side) (found []override) {
	folders, origin := filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), side.Origin
	if len(folders) == 0 {
		return nil
	}
	// A folder that has libc too is the system's for this run.
	if given := elffile.Find(folders, systemLibm); side.Source == "libm" && hashOf(given) == origin.SHA256 &&
		elffile.Find([]string{filepath.Dir(given)}, "libc.so.6") == "" {
		found = append(found, override{given, origin.SHA256, "the system's"})
	}
	own := append(elffile.SearchPath(origin.Library, elf.DT_RUNPATH), filepath.Dir(origin.Library))
	for _, name := range slices.Sorted(maps.Keys(origin.Dependencies)) {
		hash, given, usual := origin.Dependencies[name], elffile.Find(folders, name), elffile.Find(own, name)
		if usual != "" && hashOf(given) == hash && hashOf(usual) != hash {
			found = append(found, override{given, hash, usual})
		}
	}
	return found
}

// isSharedBy is false of two functions of one library, and of one function with and without a CPU's features.
func (o override) isSharedBy(side, other results.Side) bool {
	ours, theirs := side.Origin, other.Origin
	if ours.SHA256 == theirs.SHA256 {
		return o.hash == ours.SHA256 && side.Source != other.Source && ours.Symbol == theirs.Symbol && slices.Equal(ours.Disabled, theirs.Disabled)
	}
	return o.hash == theirs.SHA256 || slices.Contains(slices.Collect(maps.Values(theirs.Dependencies)), o.hash)
}

// hashOf returns a text that equals no hash if the file cannot be read.
func hashOf(path string) string {
	hash, err := files.Hash(path)
	if err != nil {
		return "none"
	}
	return hash
}
