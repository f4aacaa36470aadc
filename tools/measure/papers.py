"""The two papers' experiments, with the papers' own results in brackets."""

from pathlib import Path

from program import Row, Tables, json_lines

ORL_SPLITS = 10
ORL_TRAINING = (2, 5)
ORL_PAPER = {
    "ELM": (78.7, 93.5),
    "RELM": (82.1, 95.0),
    "GELM": (86.7, 96.0),
    "GELML21": (87.8, 97.2),
}
SUBSPACE_PAPER = {
    "PCA": (77.5, 90.7),
    "LDA": (83.6, 94.1),
    "KPCA": (42.6, 45.2),
    "KDA": (52.5, 76.4),
}
AR_PAPER = {50: 85.0, 150: 92.1, 300: 93.9}


def cell(paper: float | None, *args: object) -> str:
    (result,) = json_lines("eval", *args, "--json")
    return f"{result['accuracy']:.1f} ± {result['sd']:.1f}" + (f" ({paper})" if paper else "")


def eth(data: Path) -> list[Row]:
    protocol = data / "papers/eth80", "--method", "delm", "--train-per-class", 5, "--repeats", 10
    pixels = *protocol, "--features", "pixels"
    return [
        ("DELM on ETH-80", "Percent right"),
        ("Our settings, on pixels", cell(96.0, *pixels)),
        (
            "The paper's settings (`--paper --width 150`)",
            cell(96.0, *pixels, "--paper", "--width", 150),
        ),
        ("Our settings, on LBP histograms", cell(None, *protocol, "--features", "lbp")),
    ]


def orl(data: Path) -> list[Row]:
    def row(title: str, paper: tuple[float, float], *args: object) -> Row:
        protocol = data / "papers/orl32", "--features", "pixels", "--repeats", ORL_SPLITS, *args
        pairs = zip(ORL_TRAINING, paper, strict=True)
        return title, *(cell(theirs, *protocol, "--train-per-class", n) for n, theirs in pairs)

    rows: list[Row] = [("ORL", *(f"{n} training photos" for n in ORL_TRAINING))]
    rows += [row(name, paper, "--method", name.lower()) for name, paper in ORL_PAPER.items()]
    for name, paper in SUBSPACE_PAPER.items():
        method = "--method", "gelml21", "--subspace", name.lower(), "--nodes", 500
        rows.append(row(f"GELML21 after {name}", paper, *method))
    return rows


def ar(data: Path) -> list[Row]:
    files = "--train", data / "papers/ar/train.csv", "--test", data / "papers/ar/test.csv"
    protocol = *files, "--method", "gelml21", "--repeats", 3
    return [
        ("AR", *(f"{dims} dimensions" for dims in AR_PAPER)),
        ("GELML21", *(cell(paper, *protocol, "--dims", dims) for dims, paper in AR_PAPER.items())),
    ]


def measure(data: Path, part: str, scratch: Path) -> Tables:
    for table in (eth, orl, ar):
        yield table.__name__, table(data)
