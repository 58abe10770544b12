//go:build integration && linux

package cli_test

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"everyfloat.example/everyfloat/internal/tools/testkit"
)

const slurmConfig = `ClusterName=test
SlurmctldHost=%[1]s(127.0.0.1)
SlurmctldPort=%[4]d
SlurmdPort=%[5]d
SlurmUser=%[3]s
SlurmdUser=%[3]s
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=%[2]s/munge.socket
StateSaveLocation=%[2]s
SlurmdSpoolDir=%[2]s/spool
SlurmctldPidFile=%[2]s/slurmctld.pid
SlurmdPidFile=%[2]s/slurmd.pid
SlurmdLogFile=%[2]s/steps.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=%[1]s NodeAddr=127.0.0.1 CPUs=3
PartitionName=closed Nodes=ALL Default=YES State=INACTIVE
PartitionName=night Nodes=ALL State=UP
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func freePorts() (first, second int) {
	a, b := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("tcp", "127.0.0.1:0"))
	defer a.Close()
	defer b.Close()
	return a.Addr().(*net.TCPAddr).Port, b.Addr().(*net.TCPAddr).Port
}

// output returns what a command printed, which is nothing if it failed.
func output(argv ...string) string {
	text, _ := exec.Command(argv[0], argv[1:]...).Output()
	return strings.TrimSpace(string(text))
}

// ownProcesses returns a command prefix that gives a daemon its own namespace of processes, where that is allowed. Its
// job steps then end with it, and its signals reach nothing else.
func ownProcesses() []string {
	prefix := []string{"unshare", "--pid", "--fork", "--kill-child", "--mount-proc"}
	if output(append(prefix, "echo", "allowed")...) == "" {
		return nil
	}
	return prefix
}

// startSlurm runs a cluster of one node, on the loopback address, until the test ends.
func startSlurm(t *testing.T) {
	folder := must(os.MkdirTemp("", "slurm")) // short enough for a socket's path
	t.Cleanup(func() { os.RemoveAll(folder) })
	state := team{t, folder}
	host, _, _ := strings.Cut(must(os.Hostname()), ".")
	controllerPort, nodePort := freePorts()
	state.write("slurm.conf", fmt.Sprintf(slurmConfig, host, folder, must(user.Current()).Username, controllerPort, nodePort))
	state.write("munge.key", rand.Text()+rand.Text())
	t.Setenv("SLURM_CONF", filepath.Join(folder, "slurm.conf"))
	daemon := func(program string, args ...string) {
		argv := slices.Concat(ownProcesses(), []string{testkit.Need(t, program)}, args)
		cmd := exec.Command(argv[0], argv[1:]...)
		log := must(os.Create(filepath.Join(folder, program+".out")))
		defer log.Close()
		cmd.Dir, cmd.Stderr, cmd.SysProcAttr = folder, log, &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() {
			if _, _ = cmd.Process.Kill(), cmd.Wait(); t.Failed() {
				t.Logf("%s:\n%s", program, state.read(program+".out"))
			}
		})
	}
	in := func(flag, name string) string { return flag + "=" + filepath.Join(folder, name) }
	daemon("munged", "-F", "--force", in("--socket", "munge.socket"), in("--key-file", "munge.key"), in("--pid-file", "munge.pid"), in("--seed-file", "munge.seed"))
	eventually(t, "munge answered", func() bool { return output("munge", "-n", in("--socket", "munge.socket")) != "" })
	daemon("slurmctld", "-D")
	daemon("slurmd", "-D")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("job steps:\n%s", state.read("steps.log"))
		}
	})
	eventually(t, "the node was idle", func() bool { return output("sinfo", "-h", "-p", "night", "-o", "%t") == "idle" })
	t.Cleanup(func() {
		output("scancel", "--signal=KILL", "--full", "--partition=night")
		output("scancel", "--partition=night")
	})
}

func TestIntegrationSlurmRecoversFromACancelledTask(t *testing.T) {
	startSlurm(t)
	built := newTeam(t)
	m := team{t, filepath.Join(t.TempDir(), `it's "a" $HOME %j; folder`)}
	if err := os.Rename(built.folder, m.folder); err != nil {
		t.Fatal(err)
	}
	m.write("everyfloat.toml", strings.Replace(dawdlingPlan, "mine", `"it's $(mine) \"too\""`, 1)+"[slurm]\ntasks = 3\n")
	local := m.finish(1, "nightly", "--format", "json")
	m.remove("everyfloat-nightly", "blocks")

	if said := m.finish(2, "nightly", "--slurm"); !strings.Contains(said, "sbatch failed") {
		t.Errorf("a closed partition gave: %s", said)
	}
	// The task with the last block cannot end by itself.
	m.write("slow", "")
	submit := []string{"nightly", "--slurm", "--partition", "night", "--time", "90s", "--account", "numerics"}
	m.finish(0, append(submit, "--junit", "a $report.xml")...)
	var stuck []string
	eventually(t, "two tasks ended", func() bool {
		stuck = strings.Fields(output("squeue", "-h", "-t", "running", "-o", "%i %K %l %a"))
		return len(m.read("blocks")) >= 48 && len(stuck) == 4
	})
	if stuck[2] != "2:00" || stuck[3] != "numerics" {
		t.Errorf("the time limit and the account are %q", stuck[2:])
	}
	output("scancel", stuck[0])
	eventually(t, "the merge ran", func() bool { return m.read("a $report.xml") != nil && output("squeue", "-h") == "" })
	if report := string(m.read("a $report.xml")); !strings.Contains(report, "missing shard "+stuck[1]+"/3") {
		t.Errorf("the merge of two shards wrote:\n%s", report)
	}

	m.remove("slow", "blocks")
	again := m.command(append(submit, "--wait", "--format", "json")...)
	var said strings.Builder
	again.Stderr = &said
	night, _ := again.Output()
	if got := timings.ReplaceAllString(string(night), ""); again.ProcessState.ExitCode() != 1 || got != local {
		t.Errorf("%v\n%s\nthrough Slurm:\n%s\nlocally:\n%s", again.ProcessState, said.String(), got, local)
	}
	if !regexp.MustCompile(`^Submitted shard `+stuck[1]+`/3 as job`).MatchString(said.String()) || len(m.read("blocks")) >= 16 {
		t.Errorf("it ran %d blocks again, and said:\n%s", len(m.read("blocks")), said.String())
	}
}
