package compile

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/internal/wire/child"
)

// codeOption matches the words of a compiler's identity that choose its code, and not those that hold a path.
var codeOption = words.Pattern(`^"?(-[mfOD]|\+)[^/\\]*$`)

// describe makes a worker's origin that of the user's code. The program's own hash will not do, since it holds the paths
// of temporary files, and changes with everyfloat.
func (p *program) describe(info *session.Info, runner []string) error {
	origin := &info.Side.Origin
	maps.DeleteFunc(origin.Dependencies, func(_, hash string) bool { return hash == origin.SHA256 })
	details := map[string]string{"LDFLAGS": child.Join(p.linkFlags), "RUNNER": child.Join(runner)}
	var versions, all, own []string
	for _, l := range languages {
		t := p.tools[l]
		if t == nil {
			continue
		}
		if p.count(l) > 0 || p.with.Get(l.flags) != "" {
			details[l.flags] = child.Join(t.flags)
		}
		if slices.ContainsFunc(t.flags, func(flag string) bool { return strings.HasSuffix(flag, "=native") }) {
			details["built for"] = session.Host().CPU // origins are compared without their CPU
		}
		versions = append(versions, t.version)
		all = append(all, t.version, t.target, details[l.flags], fmt.Sprint(slices.DeleteFunc(strings.Fields(t.identity), func(word string) bool {
			return !codeOption().MatchString(word)
		})))
	}
	for _, s := range p.steps {
		own, all = append(own, s.Own...), append(all, p.values(s.Variables)...)
		for i, path := range s.Inputs {
			if filepath.Dir(filepath.Dir(path)) != filepath.Dir(s.folder) { // not built here
				all = append(all, filepath.Base(path)+" "+s.State[i])
			}
		}
	}
	slices.Sort(all)
	origin.SHA256 = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %q", slices.Compact(all), p.linkFlags)))
	origin.Library, origin.Version = strings.Join(p.files, ","), strings.Join(slices.Compact(versions), ", ")
	session.NoteDetails(origin, details)
	info.Notes = append(info.Notes, p.notes(origin.Library)...)
	return session.NoteDependencies(origin, own...)
}

// notes says in what ways the program may not be the code that the user expects.
func (p *program) notes(files string) (notes []string) {
	if at := slices.IndexFunc(p.userLinkFlags(), flushingFlag().MatchString); at >= 0 {
		notes = append(notes, fmt.Sprintf("%s was linked without %s, which would switch on flush-to-zero as a program starts; "+
			"for that state, add --ftz --daz", files, p.userLinkFlags()[at]))
	}
	if p.Borrowed != nil {
		notes = append(notes, fmt.Sprintf("%s of %s calls a library's %s", p.name, files, words.List(p.Borrowed)))
	}
	if p.Signature == nil && !p.isTypeChecked() {
		notes = append(notes, fmt.Sprintf("the types of the functions in %s are taken on trust where no debugging information has them", files))
	}
	for _, u := range p.units {
		if u.Warnings != nil {
			notes = append(notes, "the compiler said: "+u.Warnings[0])
		}
	}
	return notes
}
