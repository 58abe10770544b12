package slurm

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"everyfloat.example/everyfloat/internal/files"
	"everyfloat.example/everyfloat/internal/text/textfile"
)

// A site may have several clusters, each with its own queue and job numbers. The one that sbatch chose is kept in a
// file, so that a later run looks there too.
func (j Jobs) clusterFile() string { return filepath.Join(j.Logs, "cluster.txt") }

// cluster returns the cluster of the last jobs, or "" for the local one.
func (j Jobs) cluster() string {
	name, _ := textfile.Read(j.clusterFile(), 1) // the local one has no file
	return strings.TrimSpace(name)
}

func (j Jobs) keepCluster(name string) error {
	if name != "" {
		return files.WriteBytes(j.clusterFile(), []byte(name+"\n"))
	}
	if err := os.Remove(j.clusterFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// on returns the arguments that send a command to a cluster. The local one gets none, since they need Slurm's database.
func on(cluster string) []string {
	if cluster == "" {
		return nil
	}
	return []string{"--clusters=" + cluster}
}
