package symbols

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/internal/text/words"
	"everyfloat.example/everyfloat/suites"
)

// mostSuggested is enough for a pattern of each vector width.
const mostSuggested = 4

// mostWords is more than any function's name has. It keeps a symbol of very many words from taking cubic time.
const mostWords = 6

// Table is the functions that a library defines.
type Table struct {
	Names []string
	// Callable, if it is set, reports whether a symbol can be called as a function on this machine.
	Callable func(symbol string, spec suites.Spec) bool
	// Typed says that Callable checks the symbol's types. Otherwise a name such as asin is taken to be of float64.
	Typed bool
}

var (
	plainName = words.Pattern(`^[\w.-]+$`)
	// typeWords are the words by which a name says its type.
	typeWords = map[string]suites.Type{
		"f16": suites.Float16, "fp16": suites.Float16, "float16": suites.Float16, "half": suites.Float16, "bf16": suites.BFloat16, "bfloat16": suites.BFloat16,
		"f32": suites.Float32, "fp32": suites.Float32, "float32": suites.Float32, "float": suites.Float32,
		"f64": suites.Float64, "fp64": suites.Float64, "float64": suites.Float64, "double": suites.Float64,
	}
	// The part of a name that varies by function: the arguments in the vector ABI, and SLEEF's accuracy, which may be absent.
	varying = words.Pattern(`^_ZGV[a-z]N\d+(v+)_|^Sleef_.*\}\d*(?:(_u\d+)$|_(u\d+))`)
)

// Suggest returns the few best patterns that find a function, given the symbol that was tried for it. The best finds
// the most functions of float32 alone, which are all that vectors serve. Among equals it is the nearest to that symbol.
func (t Table) Suggest(function, tried string) []string {
	bare := session.BareName(function)
	// This saves most of the time under "all", where a library has no name at all for most that it lacks.
	if !slices.ContainsFunc(t.Names, func(symbol string) bool { return strings.Contains(symbol, bare) }) {
		return nil
	}
	tried = strings.Replace(tried, function, "{function}", 1)
	type scored struct {
		pattern         string
		finds, distance int
	}
	var all []scored
	for _, f := range t.families(catalogFor(function)) {
		if _, ok := f.parts[function]; ok {
			pattern := f.pattern()
			all = append(all, scored{pattern, f.ofFloats, levenshtein.ComputeDistance(tried, pattern)})
		}
	}
	slices.SortFunc(all, func(a, b scored) int {
		return cmp.Or(b.finds-a.finds, a.distance-b.distance, strings.Compare(a.pattern, b.pattern))
	})
	var best []string
	for _, s := range all[:min(len(all), mostSuggested)] {
		best = append(best, s.pattern)
	}
	return best
}

// A family is the patterns that are the same but for their varying part.
type family struct {
	head, tail string
	parts      map[string]string // the preferred part for each function
	ofFloats   int               // how many of those take and give only floats
}

// preferred puts the most accurate first, and last the one that states no accuracy.
func preferred(a, b string) int {
	if a == "" || b == "" {
		return len(b) - len(a)
	}
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func (f *family) pattern() string {
	parts := slices.Compact(slices.SortedFunc(maps.Values(f.parts), preferred))
	if len(parts) == 1 {
		return f.head + parts[0] + f.tail
	}
	return f.head + "{" + strings.Join(parts, ",") + "}" + f.tail
}

// A catalog is functions of one format.
type catalog struct {
	format suites.Type
	specs  map[string]suites.Spec // by C name
	cNames map[string]string      // by bare name
}

// catalogFor returns the functions by which patterns are ranked. One of 16 bits stands alone, since the others take
// seconds to make.
func catalogFor(function string) catalog {
	c, all := catalog{suites.Float32, map[string]suites.Spec{}, map[string]string{}}, suites.All()
	if small := session.SmallSuite(function); small != nil {
		c.format, all = session.SmallType(small.Spec()), []*suites.Suite{small}
	}
	for _, s := range all {
		spec := s.Spec()
		c.specs[spec.CName()], c.cNames[session.BareName(spec.CName())] = spec, spec.CName()
	}
	return c
}

// saidBy reports whether the words of a name say that it is of the catalog's format, and whether they say another.
func (c catalog) saidBy(name string) (this, other bool) {
	for word := range strings.SplitSeq(strings.ToLower(name), "_") {
		t, said := typeWords[word]
		this, other = this || t == c.format, other || said && t != c.format
	}
	return this, other
}

func (t Table) families(known catalog) map[string]*family {
	specs := known.specs
	families := map[string]*family{}
	for _, symbol := range t.Names {
		pattern, function := t.patternOf(symbol, known)
		if pattern == "" || t.Callable != nil && !t.Callable(symbol, specs[function]) {
			continue
		}
		head, part, tail := cutVarying(pattern)
		f := families[head+tail]
		if f == nil {
			f = &family{parts: map[string]string{}}
			families[head+tail] = f
		}
		if f.head == "" || part != "" {
			f.head, f.tail = head, tail
		}
		other, met := f.parts[function]
		if !met || preferred(part, other) < 0 {
			f.parts[function] = part
		}
		if spec := specs[function]; !met && session.IsPlain(spec) && spec.Args[0] == known.format && spec.Result == known.format {
			f.ofFloats++
		}
	}
	return families
}

func cutVarying(pattern string) (head, part, tail string) {
	at := varying().FindStringSubmatchIndex(pattern)
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return pattern[:at[i]], pattern[at[i]:at[i+1]], pattern[at[i+1]:]
		}
	}
	return pattern, "", ""
}

// patternOf finds a function's name among the words of a symbol. It takes whole words alone, since csinf, sincosf and
// sinf64 are other functions. Only SLEEF's digits are known to be a number of lanes.
func (t Table) patternOf(symbol string, known catalog) (pattern, function string) {
	edges := []int{-1}
	for i, c := range symbol + "_" {
		if c == '_' || c == '.' || c == '-' {
			edges = append(edges, i)
		}
	}
	for i, start := range edges {
		for _, end := range slices.Backward(edges[i+1 : min(i+1+mostWords, len(edges))]) { // lgammaf_r comes before lgammaf
			head, word := symbol[:start+1], symbol[start+1:end]
			if strings.HasPrefix(head, "Sleef_") {
				word = strings.TrimRight(word, "0123456789")
			}
			tail := symbol[len(head)+len(word):]
			this, other := known.saidBy(head + "{}" + tail)
			if _, ok := known.specs[word]; ok {
				pattern, function = head+"{function}"+tail, word
			} else if name, ok := known.cNames[word]; ok && (t.Typed || this) {
				pattern, function = head+"{name}"+tail, name
			} else {
				continue
			}
			if !plainName().MatchString(symbol) || other || tail == "_r" { // a name such as gammaf_r takes a pointer
				return "", ""
			}
			return pattern, function
		}
	}
	return "", ""
}
