package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"everyfloat.example/everyfloat/internal/session"
	"everyfloat.example/everyfloat/ranges"
	"everyfloat.example/everyfloat/results"
	"everyfloat.example/everyfloat/suites"
)

// fields is the key=value lines of a handshake. An empty value is the same as none.
type fields map[string]string

func parseFields(text []byte) fields {
	f := fields{}
	for line := range strings.Lines(strings.ToValidUTF8(string(text), "?")) {
		if key, value, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "="); ok {
			f[key] = value
		}
	}
	return f
}

func (f fields) frame(tag Tag) []byte {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(f)) {
		if f[key] != "" {
			fmt.Fprintf(&text, "%s=%s\n", key, strings.ReplaceAll(f[key], "\n", " "))
		}
	}
	return TextFrame(tag, text.String())
}

func (f fields) list(key string) []string {
	return strings.FieldsFunc(f[key], func(c rune) bool { return c == ',' })
}

func flag(on bool) string {
	if on {
		return "1"
	}
	return ""
}

func commas[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, ",")
}

// Order is what a worker is opened for.
type Order struct {
	*session.Request
	Memory string // the token of the [Shared] memory that is offered, if any
}

// terms are the parts of an order that a worker must repeat, to show that it has not passed over any.
func (o Order) terms() fields {
	spec, e := o.Suite.Spec(), o.Environment
	f := fields{
		"function": spec.CName(), "args": commas(spec.Args), "result": string(spec.Result),
		"ftz": flag(e.FlushToZero), "daz": flag(e.DenormalsAreZero), "x87": "", "without": commas(o.Without),
	}
	if spec.Results != nil {
		f["result"], f["part"] = commas(spec.Results), strconv.Itoa(spec.Part)
	}
	if e.X87Precision != 0 {
		f["x87"] = strconv.Itoa(e.X87Precision)
	}
	return f
}

// plan is what only everyfloat's own sources need of an order.
type plan struct {
	Suite    suites.Spec      `json:"suite"`
	Ranges   ranges.Set       `json:"ranges,omitempty"`
	Modes    []ranges.Mode    `json:"modes,omitempty"`
	Tininess results.Tininess `json:"tininess,omitempty"`
}

// Frame returns the order as an [Open] frame.
func (o Order) Frame() ([]byte, error) {
	text, err := json.Marshal(plan{o.Suite.Spec(), o.Ranges, o.Modes, o.Environment.Tininess})
	f := o.terms()
	f["flags"], f["memory"], f["plan"] = flag(o.Flags), o.Memory, string(text)
	return f.frame(Open), err
}

func parseOrder(text []byte) (o Order, err error) {
	f := parseFields(text)
	var p plan
	if err := json.Unmarshal([]byte(f["plan"]), &p); err != nil {
		return o, fmt.Errorf("cannot read the plan: %w", err)
	}
	o = Order{&session.Request{Ranges: p.Ranges, Modes: p.Modes, Flags: f["flags"] == "1", Without: f.list("without")}, f["memory"]}
	o.Environment = results.Environment{FlushToZero: f["ftz"] == "1", DenormalsAreZero: f["daz"] == "1", Tininess: p.Tininess}
	if f["x87"] != "" {
		if o.Environment.X87Precision, err = strconv.Atoi(f["x87"]); err != nil {
			return o, err
		}
	}
	o.Suite, err = suites.FromSpec(p.Suite)
	return o, err
}

// Offer is what a worker says that it opened.
type Offer struct {
	session.Info
	Indexes bool // it wants each input's index along with its arguments
	Batch   int  // the most outputs that it wants to give in one answer
	Shared  bool // its answers are in the memory that was offered, and their frames are empty
}

const notePrefix, maxLanes = "note.", 64

// mapFields returns the origin's maps by the prefix of their keys.
func (offer *Offer) mapFields() map[string]*map[string]string {
	o := &offer.Side.Origin
	return map[string]*map[string]string{"detail.": &o.Details, "build.": &o.Build, "dependency.": &o.Dependencies}
}

func (offer *Offer) plainFields() map[string]*string {
	o := &offer.Side.Origin
	return map[string]*string{
		"library": &o.Library, "symbol": &o.Symbol, "version": &o.Version, "sha256": &o.SHA256, "os": &o.OS,
		"arch": &o.Arch, "cpu": &o.CPU, "go": &o.GoVersion, "recording": &offer.Side.Recording,
	}
}

func (offer Offer) frame(order Order) []byte {
	f, origin := order.terms(), offer.Side.Origin
	f["modes"], f["covers"] = commas(offer.Modes), commas(offer.Coverage)
	f["flags"], f["errno"], f["indexes"] = flag(offer.Flags), flag(offer.Errno), flag(offer.Indexes)
	f["types"] = string(session.SmallType(order.Suite.Spec())) // the source has opened for it
	f["lanes"] = strconv.Itoa(max(offer.Lanes, 1))
	if f["batch"] = strconv.Itoa(max(offer.Batch, MaxCount)); offer.Shared {
		f["memory"] = order.Memory
	}
	f["features"], f["disabled"] = commas(origin.Features), commas(origin.Disabled)
	for key, value := range offer.plainFields() {
		f[key] = *value
	}
	for prefix, values := range offer.mapFields() {
		for key, value := range *values {
			f[prefix+key] = value
		}
	}
	for i, note := range offer.Notes {
		f[fmt.Sprint(notePrefix, i)] = note
	}
	return f.frame(Info)
}

func (o Order) confirmedBy(f fields) error {
	const ifPrinted = "if everyfloat printed it, print and build it again"
	terms := o.terms()
	// The order has no such key, so a worker cannot give it by repeating what it has not understood.
	if t := string(session.SmallType(o.Suite.Spec())); t != "" && !slices.Contains(f.list("types"), t) {
		return fmt.Errorf("%w: %s needs the type %s, which the worker does not list under types=; %s", session.ErrLacks, terms["function"], t, ifPrinted)
	}
	if terms["part"] != "" && f["part"] == "" {
		return fmt.Errorf("%w: the worker gives one 32-bit result, and %s has more; %s", session.ErrLacks, terms["function"], ifPrinted)
	}
	for _, key := range slices.Sorted(maps.Keys(terms)) {
		if got, want := f[key], terms[key]; got == "" && want != "" {
			return fmt.Errorf("the worker was asked for %s=%s, and did not confirm it", key, want)
		} else if got != want {
			return fmt.Errorf("the worker has %s=%s, and was asked for %q", key, got, want)
		}
	}
	return nil
}

// Accept reads a worker's [Info] frame, and refuses it unless it confirms all of the order.
func (o Order) Accept(text []byte) (offer Offer, err error) {
	f := parseFields(text)
	if err := o.confirmedBy(f); err != nil {
		return offer, err
	}
	if offer.Modes, err = ranges.ParseModes(f["modes"]); err != nil {
		return offer, fmt.Errorf("the worker's line modes=%s: %w", f["modes"], err)
	}
	for _, word := range f.list("covers") {
		var v ranges.Interval
		if err := v.UnmarshalText([]byte(word)); err != nil {
			return offer, fmt.Errorf("the worker's line covers=: %w", err)
		}
		offer.Coverage = append(offer.Coverage, v)
	}
	if offer.Coverage != nil {
		offer.Coverage = append(ranges.Set{}, ranges.NewSet(offer.Coverage...)...)
	}
	offer.Live, offer.Indexes = true, f["indexes"] == "1"
	if offer.Lanes, err = strconv.Atoi(cmp.Or(f["lanes"], strconv.Itoa(session.UsualLanes))); err != nil || offer.Lanes < 1 || offer.Lanes > maxLanes {
		return offer, fmt.Errorf("the worker's line lanes=%s is not a number from 1 to %d", f["lanes"], maxLanes)
	}
	if offer.Batch, err = strconv.Atoi(cmp.Or(f["batch"], strconv.Itoa(MaxCount))); err != nil || offer.Batch < MaxCount || offer.Batch > MaxBatch {
		return offer, fmt.Errorf("the worker's line batch=%s is not a number from %d to %d", f["batch"], MaxCount, MaxBatch)
	}
	offer.Shared = o.Memory != "" && f["memory"] == o.Memory
	if offer.Indexes || offer.Coverage != nil { // it cannot be asked for other values
		offer.Lanes = 1
	}
	offer.Flags = o.Flags && f["flags"] == "1"
	offer.Errno = offer.Flags && f["errno"] == "1"
	for key, value := range offer.plainFields() {
		*value = f[key]
	}
	origin := &offer.Side.Origin
	origin.Features, origin.Disabled = f.list("features"), f.list("disabled")
	if len(o.Without) > 0 {
		origin.Disabled = o.Without
	}
	for prefix, values := range offer.mapFields() {
		*values = f.under(prefix)
	}
	notes := f.under(notePrefix)
	for _, key := range slices.Sorted(maps.Keys(notes)) {
		offer.Notes = append(offer.Notes, notes[key])
	}
	return offer, nil
}

func (f fields) under(prefix string) map[string]string {
	found := map[string]string{}
	for key, value := range f {
		if name, ok := strings.CutPrefix(key, prefix); ok && value != "" {
			found[name] = value
		}
	}
	return found
}
