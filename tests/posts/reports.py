"""What the tests look at in a report, and a few texts that they share.

The weather table has 9 yes and 5 no. To six places, its entropy is 0.940286 and its gains are:
outlook 0.246750, temperature 0.029223, humidity 0.151836, wind 0.048127. Under outlook = sunny
they are: temperature 0.570951, humidity 0.970951, wind 0.019973.
"""

import json

WEATHER = """# A decision tree for outlook, temperature, humidity and wind

Entropy(S) = -(9/14)log2(9/14) - (5/14)log2(5/14) = 0.940

Gain(S, Outlook) = 0.247

Gain(S, Humidity) = 0.152

"""

PLANT_ROWS = [
    ["light", "soil", "lives"],
    ["dim", "clay", "no"],
    ["dim", "clay", "no"],
    ["dim", "sand", "no"],
    ["dim", "sand", "yes"],
    ["bright", "clay", "yes"],
    ["bright", "clay", "yes"],
    ["bright", "sand", "yes"],
    ["bright", "sand", "yes"],
]
"""Entropy 0.954434; gains: light 0.548795, soil 0.048795."""


def pipe_table(rows):
    header, *body = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body]) + "\n\n"


PLANTS = pipe_table(PLANT_ROWS)
HOURS = pipe_table([["hours", "passed"], *zip("12345678", "NNYNYYYY", strict=True)])
"""Weighted Gini at 1.5 to 6.5: 0.357143, 0.208333, 0.366667, 0.1875, 0.3, 0.375."""


class Read:
    def __init__(self, report):
        self.report, self.findings = report, report.findings
        self.results = [finding for finding in self.findings if not finding.term]
        self.wrong = [finding.printed for finding in self.findings if finding.verdict == "wrong"]
        self.asked = [finding.printed for finding in self.findings if finding.suspect]

    def __getitem__(self, printed):
        """The last result that is printed so."""
        return [finding for finding in self.results if finding.printed == printed][-1]

    @property
    def tables(self):
        return json.loads(self.report.render("json"))["files"][0]["tables"]

    def passes(self, printed, basis="data"):
        finding = self[printed]
        return finding.verdict in ("correct", "rounding") and finding.basis == basis
