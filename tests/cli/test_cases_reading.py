"""Tables as spreadsheets, R and pandas save them read as clean ones do, or say why they cannot."""

import gzip
import unittest

from harness import CommandTest, roots

CLEAN = "Season,Rain,do(Wet)\nsummer,yes,\n,no,yes\nwinter,,no\n"


class SameAsClean(CommandTest):
    def assert_same(self, cases, *words):
        expected = self.rows("marginals sprinkler.bif", CLEAN)
        self.assertEqual(self.rows("marginals sprinkler.bif", cases, *words), expected)

    def test_delimiters(self):
        for delimiter in ";\t|":
            self.assert_same(CLEAN.replace(",", delimiter))
            self.assert_same(CLEAN.replace("\n", ",,\n").replace(",", delimiter))

    def test_gzip_and_the_spaces_of_r(self):
        packed = gzip.compress(CLEAN.encode())
        self.assert_same(packed)
        self.write("cut.gz", packed[:-12])
        self.refuses("prob sprinkler.bif --cases cut.gz", "cut short")
        self.assert_same(
            '"Season" "Rain" "do(Wet)"\n"summer" "yes" NA\nNA "no" "yes"\n"winter" NA "no"\n'
        )

    def test_an_encoding_that_holds_the_last_letter_back(self):
        self.write("g.bif", roots(X="ab", G="AB"))
        first, last = self.rows("prob g.bif --encoding windows-1258", "X,G\na,A\na,A")
        self.assertEqual(first["probability"], last["probability"])

    def test_a_point_that_may_group_thousands_is_ambiguous(self):
        self.write("dose.bif", roots(Dose=["1", "2", "1000"]))
        self.assert_close(self.rows("prob dose.bif", "Dose\n2.000\n")[0]["probability"], 2 / 6)
        self.write("cases.csv", "id;Dose\na;1.000\n")
        self.refuses("prob dose.bif --cases cases.csv", "could be '1' or '1000'")

    def test_line_ends_and_a_byte_order_mark(self):
        self.assert_same("\ufeff" + CLEAN.replace("\n", "\r\n"))
        self.assert_same(CLEAN.replace("\n", "\r"))
        self.assert_same(CLEAN.rstrip())

    def test_titles(self):
        for title in ("Cases, May 2024\n\n", "Rain\n", "Rain,,\n,,\n", "sep=,\n", "Model,wet\n"):
            self.assert_same(title + CLEAN)
        self.assert_same("Cases, all of them, from May, and June\n" + CLEAN.replace(",", ";"))

    def test_a_skipped_title_is_reported(self):
        done = self.call("prob sprinkler.bif --cases", self.write("cases.csv", "Title\n" + CLEAN))
        self.assertIn("cases.csv:2: this is the header", done.stderr)

    def test_a_header_longer_than_a_block(self):
        extra = "".join(f"measurement_{i}," for i in range(8000))
        (row,) = self.rows("prob sprinkler.bif", f"{extra}Season\n{',' * 8000}summer\n")
        self.assert_close(row["probability"], 0.25)

    def test_a_quote_that_swallows_a_huge_file_is_refused(self):
        self.write("cases.csv", "Rain,note\n" + "yes,\n" * 300 + 'yes,"' + "x" * (33 << 20))
        self.refuses("prob sprinkler.bif --cases cases.csv -o out.csv", "cases.csv:302", "32 MiB")

    def test_spaces_quotes_and_letter_case(self):
        self.assert_same(CLEAN.replace(",", " ,\u00a0"))
        self.assert_same(CLEAN.upper())
        lines = (";".join(f'" {cell}"' for cell in line.split(",")) for line in CLEAN.splitlines())
        self.assert_same("\n".join(lines))

    def test_other_encodings_need_their_name(self):
        self.write("cases.csv", CLEAN.encode("utf-16"))
        self.refuses("prob sprinkler.bif --cases cases.csv", "cases.csv:1", "--encoding")
        self.assert_same(CLEAN.encode("utf-16"), "--encoding", "utf-16")
        cases = "Rain,town\nyes,Köln\n".encode("cp1252")
        (row,) = self.rows("prob sprinkler.bif --encoding windows-1252", cases)
        self.assertEqual(row["town"], "Köln")
        self.refuses("prob sprinkler.bif --cases cases.csv", "cases.csv:2", "--encoding")

    def test_the_network_has_an_encoding_of_its_own(self):
        self.write("v.bif", roots(Größe="xy").encode("latin-1"))
        rows = self.rows("prob v.bif --model-encoding latin1", "Größe\nx\n")
        self.assert_close(rows[0]["probability"], 1 / 3)
        self.refuses("prob v.bif --cases cases.csv --encoding latin1", "--model-encoding")

    def test_characters_that_straddle_the_blocks_of_a_long_file(self):
        rows = self.rows("prob sprinkler.bif", "Rain,town\r\n" + "yes,東京都\r\n" * 30_000)
        self.assertEqual({row["town"] for row in rows}, {"東京都"})
        self.assertEqual(rows[-1]["row"], "30000")

    def test_blank_rows_are_skipped_but_counted(self):
        cases = "Title\r\n\r\nRain,Wet\r\nyes,\r\n\r\n , \r\nNA,NA\r\n,\r\n"
        rows = self.rows("prob sprinkler.bif", cases)
        self.assertEqual([row["row"] for row in rows], ["1", "4"])

    def test_row_names_without_a_heading_as_r_writes_them(self):
        (row,) = self.rows("prob sprinkler.bif", '"Season"\t"Rain"\n"1"\t"summer"\t"yes"\n')
        self.assertEqual(row["column_1"], "1")
        self.assert_close(row["probability"], 0.25 * 0.1)

    def test_a_short_row_is_padded_with_a_note(self):
        self.write("cases.csv", "Season,Rain\nsummer\n")
        done = self.call("prob sprinkler.bif --cases cases.csv")
        self.assertIn("cases.csv:2", done.stderr)
        self.assert_close(done.stdout.splitlines()[1].split(",")[2], 0.25)


class Spellings(CommandTest):
    def assert_reads(self, states, cells, expected):
        """`expected` counts states from 1, and is 0 for an unobserved cell."""
        self.write("v.bif", roots(V=states))
        rows = self.rows("prob v.bif", "id;V\n" + "".join(f"x;{cell}\n" for cell in cells))
        total = sum(range(len(states) + 1))
        for row, state in zip(rows, expected, strict=True):
            self.assert_close(row["probability"], state / total if state else 1)

    def test_numbers(self):
        self.assert_reads(["0", "1", "2.5"], ["1.0", "0.00", "2,5", "1e0", "01"], [2, 1, 3, 2, 2])

    def test_letter_case_and_width_beyond_ascii(self):
        self.assert_reads(["élevé", "True", "1"], ["ÉLEVÉ", "TRUE", "\uff11"], [1, 2, 3])

    def test_an_exact_match_wins(self):
        self.assert_reads(["1", "1.0", "a", "A"], ["1", "1.0", "a", "A"], [1, 2, 3, 4])
        self.assert_reads(["NA", "?", "x"], ["NA", "?", "*", ""], [1, 2, 0, 0])

    def test_an_ambiguous_cell_says_why(self):
        self.write("v.bif", roots(V=["1", "1.0", "ab", "AB", "Na"]))
        for cell, meanings in (
            ("1.00", "'1' or '1.0'"),
            ("Ab", "'ab' or 'AB'"),
            ("NA", "'Na' or a missing value"),
        ):
            self.write("cases.csv", f"V\n{cell}\n")
            self.refuses("prob v.bif --cases cases.csv", "row 1, column 'V'", "ambiguous", meanings)

    def test_headings_that_differ_only_in_case(self):
        self.write("v.bif", roots(ab="xy", AB="xyz"))
        self.assert_close(self.rows("prob v.bif", "AB\nx\n")[0]["probability"], 1 / 6)
        self.write("cases.csv", "Ab\nx\n")
        self.refuses("prob v.bif --cases cases.csv", "ambiguous", "'ab' or 'AB'")

    def test_data_is_not_taken_for_the_header_when_variables_are_numbers_too(self):
        self.write("v.bif", roots(**{name: ["0", "1"] for name in "01234"}))
        (row,) = self.rows("prob v.bif", ",3,4\n2,0,1\n")
        self.assert_close(row["probability"], 1 / 3 * 2 / 3)


class Refusals(CommandTest):
    def test_each_names_its_place_and_cause(self):
        for cases, *fragments in (
            ("", "cases.csv:1", "no header"),
            ("summer,yes\nwinter,no\n", "cases.csv:1", "no column gives a finding"),
            ("Rain,Wet,rain\nyes,no,yes\n", "cases.csv:1", "columns 1 and 3"),
            ("Rain,Wet\nyes,no\nyes,no,no\n", "cases.csv:3", "3 cells, but the header has 2"),
            ("Rain,Wet\nyes,no,no\n", "cases.csv:2", "3 cells, but the header has 2"),
            ('Rain,note\nyes,"open\nno,x\n', "cases.csv:2", "not closed"),
            ('Rain,note\nyes,"open\nno,"x"\n', "cases.csv:2", "not closed"),
        ):
            self.write("cases.csv", cases)
            self.refuses("prob sprinkler.bif --cases cases.csv -o out.csv", *fragments)

    def test_options_that_do_not_fit_the_file(self):
        line = f"prob sprinkler.bif --cases {self.write('cases.csv', CLEAN)}"
        self.refuses(f"{line} -e Rain=no", "'Rain'", "already sets for every row")
        self.refuses(f"{line} --do Wet=no", "'do(Wet)'", "already sets for every row")
        self.refuses(
            "effects sprinkler.bif --outcome Wet=yes --cases cases.csv", "force the outcome"
        )
        self.refuses(f"{line} --keep Rian", "did you mean 'Rain'")
        self.refuses(f"{line} --encoding nonsense", "'nonsense'")
        self.refuses("prob sprinkler.bif --cases nowhere.csv", "nowhere.csv", "No such file")


if __name__ == "__main__":
    unittest.main()
