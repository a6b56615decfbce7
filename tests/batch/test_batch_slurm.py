"""`--slurm` against a real Slurm of one node, which runs on loopback with its own configuration and key,
and against stand-ins for what takes a larger site."""

import getpass
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
pytestmark = pytest.mark.release_only


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout.strip()


def loopback_of_host_name():
    """The daemons listen either on the address of the machine's name or on all, so this one is preferred."""
    with suppress(OSError):
        if (address := socket.gethostbyname(socket.gethostname())).startswith("127."):
            return address


def configuration(folder):
    own = loopback_of_host_name()
    address = own or "127.0.0.1"
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = first.getsockname()[1], second.getsockname()[1]
    return f"""
        ClusterName=test
        SlurmctldHost=localhost({address})
        SlurmctldPort={ports[0]}
        SlurmdPort={ports[1]}
        {"CommunicationParameters=NoCtldInAddrAny,NoInAddrAny" if own else ""}
        SlurmUser={getpass.getuser()}
        SlurmdUser={getpass.getuser()}
        AuthInfo=socket={folder}/munge.socket
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        MailProg=/bin/true
        ProctrackType=proctrack/pgid
        TaskPlugin=task/none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_CPU
        SchedulerParameters=batch_sched_delay=0,sched_interval=1
        SlurmdParameters=config_overrides
        NodeName=node NodeHostname=localhost NodeAddr={address} CPUs=2
        PartitionName=video Nodes=node State=UP
        """


@pytest.fixture
def cluster(monkeypatch, wait_until):
    """Two CPUs in the partition `video`, which is not the default one."""
    if not all(shutil.which(name, path=SEARCH_PATH) for name in ("munged", "slurmctld", "slurmd", "sbatch")):
        pytest.skip("needs slurmctld, slurmd, slurm-client and munge")
    with ExitStack() as stack:
        def start(name, *arguments):
            daemon = stack.enter_context(subprocess.Popen([shutil.which(name, path=SEARCH_PATH), *arguments]))
            stack.callback(daemon.terminate)

        # A socket's path must be short, and pytest's folders are not.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="slurm")))
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "slurm.conf").write_text(configuration(folder))
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        start("munged", "--foreground", "--force", f"--socket={folder}/munge.socket",
              *(f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")))
        wait_until((folder / "munge.socket").exists)
        start("slurmctld", "-D")
        start("slurmd", "-D", "-N", "node")
        wait_until(lambda: slurm("sinfo", "--noheader", "--format=%T") == "idle")
        yield
        slurm("scancel", "--name=reelay")
        wait_until(lambda: not slurm("squeue", "--noheader"))


def test_an_array_of_three_resumes_after_a_cancelled_task(reelay, cluster, add, tree, wait_until):
    folder, out = "it's $(touch oops) `touch oops`\n; in", "out 100%a"
    add(*(f"{folder}/{number}.mp4" for number in range(11)), "-a \"b\".mp4")
    Path("list.txt").write_text("-a \"b\".mp4\n")
    batch = ["batch", folder, "--list", "list.txt", "-o", out, "-f", "resize=32x24", "--crf", "30"]
    on_cluster = [*batch, "--slurm", "3", "--partition", "video", "--json"]
    assert "Slurm refused" in reelay(*on_cluster, "--gpus", "1", status=1).stderr
    second_share = {row["input"] for row in reelay.json(*batch, "--shard", "1/3", "--dry-run")["files"]}
    assert second_share

    first = reelay.start(*on_cluster, "--sbatch-option", "--hold", stdout=subprocess.PIPE)
    job = wait_until(lambda: slurm("squeue", "--noheader", "--format=%F"))
    assert set(slurm("squeue", "--noheader", "--format=%C").split()) == {"2"}
    slurm("scancel", f"{job}_1")
    slurm("scontrol", "release", f"{job}_0,{job}_2")
    report = json.load(first.stdout)
    assert (first.wait(), report["slurm_job"], report["converted"]) == (1, job, 12 - len(second_share))
    assert {row["input"] for row in report["files"] if "Slurm task" in row.get("error", "")} == second_share
    assert len(list(Path(out).glob(".reelay/slurm/*/[02].log"))) == 2
    done = {name: path.stat().st_mtime_ns for name, path in tree(out).items()}

    detached = json.loads(reelay(*on_cluster, "--slurm", "2", "--detach").stdout)
    assert detached["pending"] == len(second_share)
    wait_until(lambda: not slurm("squeue", "--noheader"))
    summary = json.loads(reelay(*on_cluster).stdout)
    assert summary["unchanged"] == len(tree(out)) == 12 and "slurm_job" not in summary
    assert done.items() < {name: path.stat().st_mtime_ns for name, path in tree(out).items()}.items()
    assert len({path.read_bytes() for path in tree(out).values()}) == 1 and not Path("oops").exists()


@pytest.fixture
def site(tmp_path, monkeypatch, add):
    """Slurm's commands as scripts that note their arguments in `asked`. The job is queued while `queued` exists."""
    answers = {
        "sinfo": """case $* in *=small*) echo 'small 4 UNLIMITED' ;; *=shared*) echo 'shared 64 6' ;;
                    *) printf '%s\\n' 'CLUSTER: far' 'small 4 UNLIMITED' 'main* 64 UNLIMITED' ;; esac""",
        "sbatch": "echo '77;far'",
        "squeue": "echo 'CLUSTER: far'; [ ! -e queued ] || echo 77_0",
        "scancel": "",
    }
    folder = tmp_path / "site"
    folder.mkdir()
    for name, answer in answers.items():
        (folder / name).write_text(f'#!/bin/sh\necho {name} "$@" >>asked\n{answer}\n')
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")
    add("in/a.mp4")
    Path("asked").touch()
    return lambda name: [line.split() for line in Path("asked").read_text().splitlines() if line.startswith(name)]


@pytest.mark.parametrize("options, cpus", [
    ([], ["--cpus-per-task=8"]),
    (["--partition", "small"], ["--cpus-per-task=4"]),
    (["--sbatch-option=-pshared"], ["--cpus-per-task=6"]),
    (["--sbatch-option=--cpus-per-task=1"], ["--cpus-per-task=1"]),
    (["--sbatch-option=--cpus-per-gpu=3"], ["--cpus-per-gpu=3"]),
    (["--sbatch-option=-c3"], []),
])
def test_a_task_gets_several_cpus_unless_the_user_says_how_many(reelay, site, options, cpus):
    reelay("batch", "in", "-o", "out", "--slurm", 1, "--detach", *options)
    assert [word for word in site("sbatch")[0] if word.startswith("--cpus")] == cpus


def test_a_job_on_another_cluster_is_watched_and_cancelled_there(reelay, site, wait_until):
    batch = ["batch", "in", "-o", "out", "--slurm", "1", "--sbatch-option=--clusters=far,near"]
    result = reelay(*batch, status=1)
    assert "job 77 to the cluster far" in result.stderr and "its Slurm task ended first" in result.stdout
    Path("queued").touch()
    process = reelay.start(*batch)
    wait_until(lambda: len(site("squeue")) >= 3)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert "--clusters=far,near" in site("sinfo")[0]
    assert all("--clusters=far" in words for words in site("squeue"))
    assert site("scancel") == [["scancel", "--clusters=far", "77"]]


def test_only_its_owner_can_read_a_job_that_holds_a_password(reelay, site, guarded_url):
    url = guarded_url("in/a.mp4")
    reelay("batch", "in", "-o", "out", "--slurm", 1, "--detach", "-f", f"overlay='{url}'")
    (script,) = Path("out/.reelay/slurm").glob("*/job.sh")
    assert url in script.read_text() and script.parent.stat().st_mode & 0o077 == 0
