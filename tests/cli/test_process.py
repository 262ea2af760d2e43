"""Signals, pipes, full disks, terminals and memory."""

import contextlib
import os
import pty
import resource
import signal
import struct
import subprocess
import sys
import time
import unittest
from pathlib import Path

from harness import CommandTest, star

HEADER = b"Rain,Wet\n"
ROWS = b"yes,no\n" * 50_000

# It starts as a circuit does, so that every writer may replace it.
OLD = b"\x89FDC\r\n old"


class Process(CommandTest):
    def start(self, line, **streams):
        process = subprocess.Popen(
            self.command(line),
            cwd=self.folder,
            stdin=subprocess.PIPE,
            bufsize=0,
            # A test runner in the background passes on an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **streams,
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def test_a_signal_leaves_no_file(self):
        before = self.files()
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start("prob sprinkler.bif --cases - -o out.csv")
            process.stdin.write(HEADER + ROWS)
            self.assertEqual(len(self.files()), len(before) + 1)
            process.send_signal(number)
            self.assertEqual(process.wait(timeout=60), -number)
            self.assertEqual(self.files(), before)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        self.write("cases.csv", HEADER + ROWS)
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = self.start("prob sprinkler.bif --cases cases.csv", **streams)
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual(process.wait(timeout=60), -signal.SIGPIPE)
        self.assertEqual(process.stderr.read(), b"")

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_a_full_standard_output_is_an_error(self):
        with Path("/dev/full").open("wb") as full:
            done = self.call("prob sprinkler.bif", stdout=full, status=1)
        self.assertIn("No space left", done.stderr)

    def writers(self, network, column):
        self.write("cases.csv", f"{column}\n?\n")
        return (
            f"compile {network} -o old --effort 0",
            f"convert {network} -o old --to bif",
            f"learn {network} --cases cases.csv -o old --to bif --iterations 1",
        )

    def test_a_file_that_cannot_be_finished_leaves_the_old_one(self):
        self.write("old", OLD)
        for line in self.writers("churn.bif", "Usage"):
            before = self.files()
            done = self.call(
                line,
                status=1,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
            )
            self.assertIn("cannot write 'old'", done.stderr)
            self.assertEqual((self.files(), self.read("old")), (before, OLD))

    def test_a_replaced_file_keeps_its_access_list(self):
        # Linux's own form: a version, and then a tag, the rights and a user for each entry.
        entries = ((1, 6, -1), (2, 4, 12345), (4, 0, -1), (16, 4, -1), (32, 0, -1))
        access = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *each) for each in entries)
        old = self.folder / self.write("old", OLD)
        try:
            os.setxattr(old, "system.posix_acl_access", access)
        except OSError as error:
            self.skipTest(f"the file system has no access lists: {error}")
        self.call("compile sprinkler.bif -o old")
        self.assertGreater(len(self.read("old")), len(OLD))
        self.assertEqual(os.getxattr(old, "system.posix_acl_access"), access)

    def test_a_file_that_is_mounted_as_in_a_container_is_written_in_place(self):
        self.write("outside", OLD * 10_000)
        self.write("inside", "")
        mounted = ["unshare", "-rm", "sh", "-c", 'mount --bind outside inside && exec "$@"', "sh"]
        if subprocess.run([*mounted, "true"], cwd=self.folder, capture_output=True).returncode:
            self.skipTest("this user cannot have mounts of its own")
        self.call("compile sprinkler.bif -o plain")
        before = self.files()
        words = [*mounted, *self.command("compile sprinkler.bif -o inside")]
        subprocess.run(words, cwd=self.folder, capture_output=True, check=True)
        self.assertEqual((self.files(), self.read("outside")), (before, self.read("plain")))

    def test_naming_the_file_behind_standard_output_appends_to_it(self):
        with (self.folder / self.write("log", "earlier\n")).open("ab") as log:
            self.call("convert sprinkler.bif --to bif -o log", stdout=log)
        self.assertRegex(self.read("log").decode(), "^earlier\nnetwork ")

    def test_a_killed_writer_leaves_the_old_file_or_the_whole_new_one(self):
        def has_begun_to_write():
            with contextlib.suppress(FileNotFoundError):
                return any(path.stat().st_size for path in self.folder.glob(".fulldo-*"))

        for line in self.writers(self.write("star.bif", star(5000)), "hub"):
            self.call(line)
            whole = self.read("old")
            self.write("old", OLD)
            process = self.start(line, stderr=subprocess.DEVNULL)
            while process.poll() is None and not has_begun_to_write():
                pass
            process.kill()
            process.wait()
            self.assertIn(self.read("old"), (OLD, whole))
            for path in self.folder.glob(".fulldo-*"):
                path.unlink()

    def run_capped(self, line, megabytes):
        cap = (megabytes << 20, megabytes << 20)
        done = subprocess.run(
            self.command(line),
            cwd=self.folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, cap),
        )
        self.assertRegex(done.stderr, r"^$|^fulldo: error: .*memory", f"at {megabytes} MB")
        return done.returncode

    @unittest.skipIf(os.environ.get("FULLDO_SANITIZED"), "the sanitizers reserve terabytes")
    def test_a_cap_on_memory_gives_an_answer_or_a_message(self):
        self.write("star.bif", star(20000))
        caps = (24, 32, 48, 64, 96, 128, 192, 256, 384, 4096)
        statuses = {self.run_capped("compile star.bif -o star.fdc", cap) for cap in caps}
        self.assertEqual(statuses, {0, 1})

    @unittest.skipIf(os.environ.get("FULLDO_SANITIZED"), "the sanitizers reserve terabytes")
    def test_a_cap_on_memory_never_leaves_part_of_a_network(self):
        self.write("star.bif", star(10000))
        for name in ("out.xmlbif", "out.xdsl"):
            self.call(f"convert star.bif -o {name}")
            whole, statuses = self.read(name), set()
            for megabytes in range(16, 64, 3):
                statuses.add(self.run_capped(f"convert star.bif -o {name}", megabytes))
                self.assertEqual(self.read(name), whole)
            self.assertEqual(statuses, {0, 1})

    def standard_error_of_a_run(self, pause, open_stream):
        reader, writer = open_stream()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        process = self.start("prob sprinkler.bif --cases - -o out.csv", stderr=writer)
        for text in (HEADER + ROWS, ROWS) if pause else (HEADER,):
            process.stdin.write(text)
            time.sleep(pause)
        process.stdin.close()
        self.assertEqual(process.wait(timeout=60), 0)
        os.write(writer, b"$")
        seen = b""
        while not seen.endswith(b"$"):
            seen += os.read(reader, 4096)
        return seen[:-1]

    def test_progress_shows_only_for_long_work_on_a_terminal(self):
        self.assertRegex(self.standard_error_of_a_run(0.7, pty.openpty), rb"\d rows.*\r\x1b\[K$")
        self.assertEqual(self.standard_error_of_a_run(0.7, os.pipe), b"")
        self.assertEqual(self.standard_error_of_a_run(0, pty.openpty), b"")

    @unittest.skipUnless(sys.platform == "linux", "reads /proc")
    @unittest.skipIf(os.environ.get("FULLDO_SANITIZED"), "the sanitizers hold freed memory back")
    def test_memory_does_not_grow_with_the_rows(self):
        process = self.start("prob sprinkler.bif --cases - --threads 2", stdout=subprocess.DEVNULL)
        process.stdin.write(HEADER)

        def peak_kilobytes_after(blocks):
            for _ in range(blocks):
                process.stdin.write(ROWS)
            status = Path(f"/proc/{process.pid}/status").read_text()
            return int(status.split("VmHWM:")[1].split()[0])

        early = peak_kilobytes_after(10)
        self.assertLess(peak_kilobytes_after(60), early + 8000)


if __name__ == "__main__":
    unittest.main()
