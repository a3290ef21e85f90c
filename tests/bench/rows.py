"""The rows that benchmarks print (see row.h), and tables of them."""
from dataclasses import astuple, dataclass
from typing import Optional, Sequence


def margin(figure: float, target: str) -> float:
    """How many times better than a target such as ">=3" a figure is."""
    bound = float(target.lstrip("<>="))
    return figure / bound if target.startswith(">") else bound / max(figure, 1e-9)


@dataclass
class Row:
    table: str
    measure: str
    peer: str
    figure: float
    unit: str
    must: str
    aim: str
    detail: str

    @staticmethod
    def parse(line: str) -> Optional["Row"]:
        fields = line.rstrip("\r\n").split("\t")
        if len(fields) != 8:
            return None
        table, measure, peer, figure, unit, must, aim, detail = fields
        return Row(table, measure, peer, float(figure), unit, must, aim, detail)

    def line(self) -> str:
        return "\t".join(map(str, astuple(self))) + "\n"

    def missed(self) -> bool:
        return bool(self.must) and margin(self.figure, self.must) < 1

    def verdict(self) -> str:
        if self.missed():
            return "MISSED"
        if self.aim and margin(self.figure, self.aim) >= 1:
            return "aim met"
        return "met" if self.must else ""

    def shown(self) -> str:
        number = f"{self.figure:,.0f}" if abs(self.figure) >= 100 else f"{self.figure:.3g}"
        return f"{number} {self.unit}"


def _markdown(rows: Sequence[Row]) -> str:
    """Padded, so that it also reads well in a terminal. Empty columns are left out."""
    def target(text: str) -> str:
        return text.replace(">=", "≥ ").replace("<=", "≤ ")

    cells = [("Measure", "Peer", "Figure", "Must reach", "Aim", "Verdict", "Detail")]
    cells += [(row.measure, row.peer, row.shown(), target(row.must), target(row.aim),
               row.verdict(), row.detail) for row in rows]
    columns = []
    for title, *entries in zip(*cells):
        if any(entries):
            width = max(map(len, [title, *entries]))
            columns.append([text.ljust(width) for text in (title, "-" * width, *entries)])
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns))


def tables(rows: Sequence[Row]) -> dict[str, str]:
    """By heading. Rows with a target come first, in a table of their own."""
    groups: dict[str, list[Row]] = {"Targets": []}
    for row in rows:
        groups.setdefault("Targets" if row.must else row.table, []).append(row)
    return {heading: _markdown(group) for heading, group in groups.items() if group}
