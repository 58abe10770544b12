package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/profile"
	"everyfloat.example/everyfloat/internal/request"
	"everyfloat.example/everyfloat/internal/request/sources"
	"everyfloat.example/everyfloat/refdata/shipped"
	"everyfloat.example/everyfloat/suites"
)

// optionCompletions are for the options that a fixed list does not complete.
var optionCompletions = map[string]cobra.CompletionFunc{
	"impl": completeSources, "ref": completeSources, "range": completeRanges,
	"profile": cobra.FixedCompletions(profile.Names(), cobra.ShellCompDirectiveDefault), // or a file
}

// mustRegister panics on the one error that cobra's set-up gives: a flag that the program forgot to define.
func mustRegister(err error) {
	if err != nil {
		panic(err)
	}
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	mustRegister(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// typeGiven returns what --type says so far, if it is a type.
func typeGiven(cmd *cobra.Command) (t suites.Type) {
	if flag := cmd.Flags().Lookup("type"); flag != nil {
		t, _ = request.ParseType(flag.Value.String())
	}
	return t
}

// completeFunctions offers those of the type. Without one, the other formats' names come once something is typed.
func completeFunctions(cmd *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	offered := request.FunctionNames(typeGiven(cmd))
	if typeGiven(cmd) == "" && typed != "" {
		offered = request.NamesOfAllTypes()
	}
	about := map[string]string{} // of float32's only, since the others take time to make
	for _, name := range request.FunctionNames(suites.Float32) {
		if s, err := suites.Lookup(name); err == nil {
			about[name] = s.About()
		}
	}
	for _, name := range offered {
		if about[name] != "" {
			name = cobra.CompletionWithDesc(name, about[name])
		}
		names = append(names, name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeRanges(cmd *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		if s, err := request.Lookup(args[0], typeGiven(cmd)); err == nil {
			for _, r := range s.Ranges() {
				names = append(names, cobra.CompletionWithDesc(r.Name, r.About))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeSources(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	if strings.HasPrefix(typed, "shipped:") {
		for _, name := range shipped.Names() {
			names = append(names, "shipped:"+name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
	for _, k := range sources.Kinds() {
		names = append(names, cobra.CompletionWithDesc(k.Prefix(), k.About))
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
