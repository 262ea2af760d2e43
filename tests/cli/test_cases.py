"""What --cases answers."""

import itertools
import json
import math
import unittest

from harness import CommandTest, roots, star

CASES = "id,Season,Slippery,do(Sprinkler)\nfirst,summer,yes,\nsecond,,no,on\nthird,NA,?,*\n"
FLAGS = ["-e Season=summer -e Slippery=yes", "-e Slippery=no --do Sprinkler=on", ""]


def many_cases(count):
    """Rows of the churn example, with a note that spans lines in some of them."""
    cells = itertools.product(["low", "high", ""], ["yes", "no", "NA"], ['"a\nb"', "c", "d", ""])
    rows = (",".join(row) + "\n" for row in itertools.islice(itertools.cycle(cells), count))
    return "Usage,Cancels,note\n" + "".join(rows)


class Answers(CommandTest):
    def each_case(self, command, shared=""):
        rows = self.rows(f"{command} sprinkler.bif {shared}", CASES)
        self.assertEqual([row["id"] for row in rows], ["first", "second", "third"])
        for row, flags in zip(rows, FLAGS, strict=True):
            yield row, self.json(f"{command} sprinkler.bif {shared} {flags}")

    def test_prob_matches_single_queries_and_adds_the_command_lines_findings(self):
        for shared in ("", "-e Rain=yes:0.3,no:0.8", "--do Rain=no"):
            for row, single in self.each_case("prob", shared):
                self.assertEqual(list(row), ["row", "id", "status", *single])
                self.assert_close(row["probability"], single["probability"])
                self.assertAlmostEqual(float(row["log_probability"]), single["log_probability"])

    def test_marginals_match_single_queries(self):
        for row, single in self.each_case("marginals", "Rain Wet"):
            self.assertEqual(len(row), 9)
            for variable, states in single["marginals"].items():
                for state, expected in states.items():
                    self.assert_close(row[f"P({variable}={state})"], expected)

    def test_sweep_matches_single_queries(self):
        for row, single in self.each_case("sweep"):
            for variable, sweep in single["interventions"].items():
                for state, expected in sweep["probability"].items():
                    self.assert_close(row[f"do({variable}={state})"], expected)
                    logarithm = float(row[f"log_do({variable}={state})"] or "-inf")
                    self.assert_close(math.exp(logarithm), expected)

    def test_effects_match_single_queries_and_leave_the_outcomes_column_unobserved(self):
        line = "effects sprinkler.bif --outcome Slippery=yes --top 3"
        rows = self.rows(line, CASES)
        for number, flags in enumerate(["-e Season=summer", "--do Sprinkler=on", ""], 1):
            own = [row for row in rows if row["row"] == str(number)]
            for row, effect in zip(own, self.json(f"{line} {flags}")["effects"], strict=True):
                self.assertEqual({row["variable"]: row["state"]}, effect["do"])
                self.assert_close(row["probability"], effect["probability"])
                self.assert_close(row["change"], effect["change"])
        self.assertEqual(rows[0]["Slippery"], "yes")

    def test_an_impossible_row_gets_a_status_and_the_run_goes_on(self):
        cases = "Season,Sprinkler\nwinter,on\nspring,on\n"
        for command in ("prob", "marginals", "sweep", "effects --outcome Wet=yes --top 1"):
            rows = self.rows(f"{command} sprinkler.bif", cases)
            self.assertEqual([row["status"] for row in rows], ["impossible", "ok"])
            self.assertEqual(rows[0]["log_probability"], "")
            self.assertNotIn(None, rows[0].values())
            self.assertNotIn("nan", json.dumps(rows))

    def test_a_row_below_a_double_is_not_impossible(self):
        self.write("star.bif", star(300))
        cases = ",".join(f"c{i}" for i in range(300)) + "\n" + ",".join(["rare"] * 300)
        (row,) = self.rows("sweep star.bif hub", cases)
        self.assertEqual((row["status"], row["probability"]), ("ok", "0"))
        self.assert_close(row["log_do(hub=a)"], 300 * math.log(0.01))

    def test_order_and_bytes_do_not_depend_on_the_threads(self):
        rows = self.rows("marginals churn.bif Contract --threads 1", many_cases(20_000))
        self.assertEqual([int(row["row"]) for row in rows], list(range(1, 20_001)))
        line = "marginals churn.bif Contract --cases cases.csv"
        self.assertEqual(self.text(f"{line} --threads 1"), self.text(f"{line} --threads 4"))

    def test_standard_input_and_a_circuit_file(self):
        expected = self.text("prob sprinkler.bif --cases", self.write("cases.csv", CASES))
        self.assertEqual(
            self.call("prob sprinkler.bif --cases -", input=CASES.encode()).stdout, expected
        )
        self.call("compile sprinkler.bif -o narrow.fdc --observe Wet")
        self.assertEqual(self.text("prob narrow.fdc --cases cases.csv"), expected)

    def test_a_header_alone_gives_a_header_alone(self):
        answer = self.text("prob sprinkler.bif --cases", self.write("cases.csv", "Rain"))
        self.assertEqual(answer, "row,status,probability,log_probability\n")

    def test_an_unknown_state_stops_the_run_and_leaves_the_output_as_it_was(self):
        self.write("cases.csv", many_cases(20_000) + "hihg,no,\n" + "huge,no,\n" * 9000)
        self.write("out.csv", "earlier answer")
        self.refuses(
            "prob churn.bif --cases cases.csv -o out.csv",
            "cases.csv:25002: row 20001, column 'Usage'",
            "did you mean 'high'",
        )


class OtherColumns(CommandTest):
    def test_they_pass_through_with_one_note(self):
        self.write("cases.csv", 'id,Rain,remark\n007,yes,"a, ""b""\nc"\n8,no,5" disk\n')
        done = self.call("prob sprinkler.bif --cases cases.csv")
        self.assertEqual(len(done.stderr.splitlines()), 1)
        self.assertIn("'id', 'remark'", done.stderr)
        self.assertIn('\n1,007,"a, ""b""\nc",ok,', done.stdout)
        self.assertIn('\n2,8,"5"" disk",ok,', done.stdout)

    def test_they_never_take_the_name_of_an_answers_column(self):
        (row,) = self.rows("prob figure1.bif", ",A,probability,row\n0,1,old,r\n")
        self.assertEqual(list(row.values())[:4], ["1", "0", "old", "r"])
        self.assertEqual(list(row)[:4], ["row", "column_1", "input_probability", "input_row"])
        self.assert_close(row["probability"], 0.6)

    def test_a_near_miss_is_an_error_unless_it_is_kept(self):
        for heading, meant in (
            ("Sprinkle", "'Sprinkler'"),
            ("Rian", "'Rain'"),
            ("Slip_pery?", "'Slippery'"),
            ("Wet.1", "'Wet'"),
            ("do.Rain.", "'do(Rain)'"),
            ("do\uff08Rain\uff09", "'do(Rain)'"),
            ("Rain (yes or no)", "'Rain'"),
            ("do(Snow)", "no variable"),
        ):
            cases = f"Wet,{heading}\nyes,no\n"
            self.write("cases.csv", cases)
            self.refuses("prob sprinkler.bif --cases cases.csv", "cases.csv:1", meant, "--keep")
            (row,) = self.rows("prob sprinkler.bif --keep", cases, heading)
            self.assertEqual(row[heading], "no")

    def test_the_only_heading_may_hold_a_comma(self):
        variable = 'variable "Depth, m" { type discrete [2] {a, b}; }'
        table = 'probability ("Depth, m") { table 0.25, 0.75; }'
        self.write("depth.bif", f"network n {{}} {variable} {table}")
        rows = self.rows("prob depth.bif", "Depth, m\na\nb\n")
        self.assertEqual([float(row["probability"]) for row in rows], [0.25, 0.75])

    def test_a_short_heading_is_not_a_near_miss_for_a_one_letter_name(self):
        self.assertEqual(self.rows("prob figure1.bif", "id,A\n7,1\n")[0]["id"], "7")

    def test_a_spreadsheet_runs_nothing_that_is_written(self):
        formulas = ["=1+1", "+A1", "-2+3", "@SUM(A1)"]
        self.write("odd.bif", roots(**{"=V": formulas, "B": "xy", "C": "xy"}))
        cases = "B,=heading\n" + "".join(f"x,{cell}\n" for cell in [*formulas, "-1.5"])
        copied = [row["'=heading"] for row in self.rows("prob odd.bif", cases)]
        self.assertEqual(copied, ["'" + formula for formula in formulas] + ["-1.5"])
        rows = self.rows("effects odd.bif --outcome C=x", "B\nx\n")
        self.assertEqual({row["variable"] for row in rows}, {"'=V"})
        self.assertEqual({row["state"] for row in rows}, {"'" + formula for formula in formulas})


if __name__ == "__main__":
    unittest.main()
