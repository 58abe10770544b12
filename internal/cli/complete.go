package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"everyfloat.example/everyfloat/internal/profile"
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

func completeFunctions(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		for _, s := range suites.All() {
			if whole, err := suites.Lookup(s.Spec().CName()); err == nil && s.Spec().Part == 0 {
				names = append(names, cobra.CompletionWithDesc(whole.Name(), whole.About()))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func completeRanges(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		if s, err := suites.Lookup(args[0]); err == nil {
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
		names = append(names, cobra.CompletionWithDesc(strings.SplitAfter(k.Form, ":")[0], k.About))
	}
	return names, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}
