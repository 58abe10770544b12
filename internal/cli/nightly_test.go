//go:build integration && linux

package cli_test

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestIntegrationNightly(t *testing.T) { testscript.Run(t, scriptsIn("testdata/nightly")) }
