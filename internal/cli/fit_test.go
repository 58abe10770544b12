//go:build integration

package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestIntegrationFit(t *testing.T) { testscript.Run(t, scriptsIn("testdata/fit")) }
