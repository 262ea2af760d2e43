"""sample and learn."""

import csv
import io

from harness import CommandTest, roots


class DataTest(CommandTest):
    def chance(self, model, finding):
        return self.json(f"prob {model} -e", finding)["probability"]

    def test_samples_repeat_for_a_seed_and_obey_the_query(self):
        line = "sample sprinkler.bif -n 500 -e Slippery=yes --do Sprinkler=off"
        text = self.text(line)
        self.assertEqual(text, self.text(f"{line} --threads 1"))
        self.assertNotEqual(text, self.text(f"{line} --seed 1"))
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual(len(rows), 500)
        self.assertEqual({(row["Rain"], row["do(Sprinkler)"]) for row in rows}, {("yes", "off")})
        self.refuses("sample sprinkler.bif --json", "--json", status=2)

    def test_samples_are_safe_in_a_spreadsheet_and_read_back(self):
        states = ["=1+1", "+", "-2", "NA", "a,b"]
        self.write("odd.bif", roots(**{"@name": states}))
        text = self.text("sample odd.bif -n 300")
        cells = [row[0] for row in csv.reader(io.StringIO(text))]
        self.assertEqual(set(cells), {"'@name", "'=1+1", "'+", "-2", "NA", "a,b"})
        chances = {cell: weight / 15 for weight, cell in enumerate(states, start=1)}
        for cell, row in zip(cells[1:], self.rows("prob odd.bif", text), strict=True):
            self.assert_close(row["probability"], chances[cell.removeprefix("'")])
        self.text("learn odd.bif --cases cases.csv --prior 0 -o fit.xml")
        self.assert_close(self.chance("fit.xml", "@name=+"), cells.count("'+") / 300)

        self.write("clash.bif", roots(x=["+", "'+"]))
        self.refuses("sample clash.bif", "rename one")

    def test_weights_prior_missing_cells_and_interventions(self):
        self.write("coin.bif", roots(coin=["h", "t"], other=["x", "y"]))
        self.write("c.csv", "coin;other;do(coin);n\nh;x;;2\nt;x;;1,5\nh;x;;1\nt;y;t;100\n")
        report = self.json("learn coin.bif --cases c.csv --weights n --prior 0.5 -o fit.bif")
        self.assertEqual((report["weight"], report["distinct_cases"]), (104.5, 3))
        self.assert_close(self.chance("fit.bif", "coin=h"), 3.5 / 5.5)
        self.assert_close(self.chance("fit.bif", "other=y"), 100.5 / 105.5)

        self.write("c.csv", "coin,other\nh,x\nh,x\nh,x\nt,y\n?,y\n")
        self.text("learn coin.bif --cases c.csv --prior 0 --tolerance 0 -o fit.bif")
        self.assertAlmostEqual(self.chance("fit.bif", "coin=h"), 0.75)

    def test_a_long_table_is_refused_for_a_late_fault_or_as_a_pipe_past_the_memory(self):
        self.write("g.dot", "digraph { A -> B }")
        rows = "A,B\n" + "x,y\nz,w\n" * 100_000
        self.write("c.csv", rows + 'x,"y"w\n')
        self.refuses("learn g.dot --cases c.csv -o fit.bif", "c.csv:200002", "quoted cell")
        line = "learn g.dot --cases - -o fit.bif --max-memory 1M"
        self.assertIn("save them in a file", self.call(line, input=rows.encode(), status=1).stderr)

    def test_a_graph_takes_numbers_however_their_thousands_are_written(self):
        self.write("g.dot", "digraph { Pay -> Stays }")

        def learn(spell, separator=","):
            rows = [
                f'"{spell(900 + 37.125 * i)}"{separator}{"ny"[i % 3 == 0]}\n' for i in range(30)
            ]
            self.write("c.csv", f"Pay{separator}Stays\n" + "".join(rows))
            return "learn g.dot --cases c.csv -o - --to xmlbif"

        plain = self.text(learn(str))
        self.assertIn("from_", plain)
        self.assertEqual(self.text(learn(lambda x: f"{x:,.3f}")), plain)
        self.assertEqual(self.text(learn(lambda x: f"{x:,.3f}".replace(",", "\u202f"))), plain)
        self.assertEqual(self.text(learn(lambda x: f"{x:.3f}".replace(".", ","), ";")), plain)
        self.refuses(learn(lambda x: f"{x:,.0f}"), "'1,011', in the column 'Pay', could mark")

    def test_learning_with_a_hidden_variable_climbs_and_repeats(self):
        self.text("sample sprinkler.bif Season Sprinkler Rain Slippery -n 5000 -o c.csv")
        line = "learn sprinkler.bif --cases c.csv --prior 0 --random-start --iterations 20"
        done = self.call(f"{line} -o a.bif")
        self.assertIn("hidden, since no case gives their state: 'Wet'", done.stderr)
        self.assertIn("iteration 1: log-likelihood", done.stderr)
        history = self.json(f"{line} -o b.bif --threads 1")["log_likelihoods"]
        self.assertEqual(history, sorted(history))
        self.assertEqual(self.read("a.bif"), self.read("b.bif"))
        self.assertAlmostEqual(
            self.chance("a.bif", "Slippery=yes"),
            self.chance("sprinkler.bif", "Slippery=yes"),
            delta=0.03,
        )

    def test_bad_cases_leave_the_output_as_it_was(self):
        self.write("fit.bif", "earlier")
        line = "learn sprinkler.bif --cases c.csv -o fit.bif"
        for cases, option, message, status in (
            ("Season,Sprinkler\nsummer,on\nwinter,on\n", "", "case 2", 3),
            ("Season\n", "", "no cases", 1),
            ("Season\nsumer\n", "", "c.csv:2", 1),
            ("Season,n\nsummer,-1\n", "--weights n", "c.csv:2: row 1, column 'n'", 1),
            ("Season,n\nsummer,\n", "--weights n", "not a weight", 1),
            ("Season;n\nsummer;1.200\n", "--weights n", "thousands", 1),
            ("Season,n,n\nsummer,1,2\n", "--weights n", "two columns", 1),
            ("Season\nsummer\n", "--weights n", "'n' is not a column", 1),
        ):
            self.write("c.csv", cases)
            self.refuses(f"{line} {option}", message, status=status)
        for output in ("fit.txt", "missing/fit.bif", "c.csv"):
            message = self.refuses(f"learn sprinkler.bif --cases c.csv -o {output}", output)
            self.assertNotIn("iteration", message)


class FillingIn(CommandTest):
    def test_mpe_fills_in_each_case(self):
        cases = "Slippery,Wet,do(Season)\nyes,,summer\nyes,no,\n"
        filled, impossible = self.rows("mpe sprinkler.bif", cases)
        single = self.json("mpe sprinkler.bif -e Slippery=yes --do Season=summer")
        self.assertEqual(
            {name: filled[name] for name in single["assignment"]}, single["assignment"]
        )
        self.assert_close(filled["probability"], single["probability"])
        self.assertEqual((impossible["status"], impossible["Rain"]), ("impossible", ""))

    def test_a_prior_lets_a_case_overturn_a_zero(self):
        self.write("c.csv", "Wet,Slippery\nno,yes\nno,no\n")
        self.refuses("learn sprinkler.bif --cases c.csv -o out.bif", "--prior", status=3)
        self.call("learn sprinkler.bif --cases c.csv -o out.bif --prior 1")
        self.assert_close(self.json("prob out.bif -e Slippery=yes --do Wet=no")["probability"], 0.5)
