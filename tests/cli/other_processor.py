"""Circuits pass between this processor and an emulated 64-bit Arm. `./dev arm` runs these."""

import json
import os
import subprocess

from harness import FULLDO, CommandTest, wide_network

PROCESSORS = {"here": [FULLDO], "arm": ["qemu-aarch64", os.environ["FULLDO_ON_ARM"]]}


def numbers(answer):
    if isinstance(answer, dict):
        answer = list(answer.values())
    if isinstance(answer, list):
        return [number for item in answer for number in numbers(item)]
    return [answer] if isinstance(answer, float) else []


class OtherProcessor(CommandTest):
    def on(self, processor, line):
        words = [*PROCESSORS[processor], *line.split()]
        return subprocess.run(words, cwd=self.folder, stdout=subprocess.PIPE, check=True).stdout

    def test_a_circuit_saved_on_either_gives_the_same_answers_on_both(self):
        self.write("grid.bif", wide_network(13))
        for source, findings in (
            ("churn.bif", "-e Cancels=yes"),
            ("cooling.xml", ""),
            ("orchard.xdsl", ""),
            ("grid.bif --max-memory 1500K --effort 0", "-e g12_12=yes"),
        ):
            for maker in PROCESSORS:
                self.on(maker, f"compile {source} -o saved.fdc")
                for question in ("marginals", "sweep"):
                    with self.subTest(source=source, maker=maker, question=question):
                        line = f"{question} saved.fdc {findings} --json"
                        here, arm = (numbers(json.loads(self.on(p, line))) for p in PROCESSORS)
                        self.assertGreater(len(here), 5)
                        for got, expected in zip(arm, here, strict=True):
                            self.assertAlmostEqual(got, expected, delta=1e-12 * abs(got) + 1e-15)
