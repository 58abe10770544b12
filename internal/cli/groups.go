package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandGroups holds every command that the help lists, in its order.
var commandGroups = []struct {
	title    string
	commands []func() *cobra.Command
}{
	{"Test an implementation", []func() *cobra.Command{newSweep, newList, newEval, newCheck}},
	{"Catch changes", []func() *cobra.Command{newCompare, newNightly}},
	{"Store outputs, to match another platform", []func() *cobra.Command{newRecord, newInfo, newDump}},
	{"Look into errors", []func() *cobra.Command{newPlot, newReport, newExplain, newDrift}},
	{"Make an implementation", []func() *cobra.Command{newFit}},
	{"Use other machines", []func() *cobra.Command{newMerge, newWorker}},
}

func addCommands(root *cobra.Command) {
	for _, group := range commandGroups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, newCommand := range group.commands {
			cmd := newCommand()
			cmd.GroupID = group.title
			root.AddCommand(cmd)
		}
	}
	root.AddGroup(&cobra.Group{ID: "shell", Title: "Set up your shell"})
	root.SetCompletionCommandGroupID("shell")
	root.AddCommand(newSourcesTopic(), newSupervised())
}

func init() { cobra.EnableCommandSorting = false }

// flagGroups gives each flag its heading and its place in the help. The first group that has a flag takes it.
var flagGroups = []struct {
	title string
	only  string // if set, the group is for this command alone
	flags string
}{
	{"What to fit", "fit", "range type"},
	{"Making an approximation", "fit", "max-ulp degree denominator form centre method at absolute fma reduction quick"},
	{"Recovering another implementation", "fit", "match mode using budget"},
	{"The code to write", "emit", "output name package style flags"},
	{"What to plot", "report", "plots range jobs"},
	{"The two conversions", "drift", "impl mode ref ref-mode timeout"},
	{"The platform", "drift", "start amplitude period frame-rate"},
	{"How long to run", "drift", "time cycles reach"},

	{"What to run", "", "impl base ref function type plan good bad rounding observed devices print-c"},
	{"Which inputs", "", "quick range mode"},
	{"What passes", "", "max-ulp max-abs max-rel profile nan flags no-errno monotonic all-lanes worse"},
	{"Output", "", "output format worst export digest-only plot csv label x y title baseline junit markdown html json no-descriptions"},
	{"A function of your own", "", "formula own define-range"},
	{"Functions of several arguments", "", "samples search fix seed"},
	{"Floating-point state and CPU features", "", "ftz daz tininess x87-precision impl-without ref-without"},
	{"Long runs", "", "jobs timeout checkpoint for restart shard"},
	{"On a Slurm cluster", "", "slurm wait tasks partition time account"},
}

// otherFlags heads the flags that have no group. A test allows only --help and --version there.
const otherFlags = "Other flags"

type flagSection struct {
	title string
	flags []*pflag.Flag
}

// flagSections returns the flags that a command's help shows, under their headings.
func flagSections(cmd *cobra.Command) (sections []flagSection) {
	var left []*pflag.Flag
	for _, set := range []*pflag.FlagSet{cmd.LocalFlags(), cmd.InheritedFlags()} {
		set.VisitAll(func(flag *pflag.Flag) {
			if !flag.Hidden {
				left = append(left, flag)
			}
		})
	}
	for _, group := range flagGroups {
		section := flagSection{title: group.title}
		for name := range strings.FieldsSeq(group.flags) {
			at := slices.IndexFunc(left, func(flag *pflag.Flag) bool { return flag.Name == name })
			if at >= 0 && (group.only == "" || group.only == cmd.Name()) {
				section.flags = append(section.flags, left[at])
				left = slices.Delete(left, at, at+1)
			}
		}
		sections = append(sections, section)
	}
	sections = append(sections, flagSection{otherFlags, left})
	return slices.DeleteFunc(sections, func(s flagSection) bool { return len(s.flags) == 0 })
}
