"""Print the two papers' tables, with ours beside them, as in docs/papers.md.

usage: papers.py DATA [TABLE ...]

DATA is laid out as docs/accuracy.md says. All tables take about a quarter of an hour on two cores.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

from program import Json, json_lines

ORL_TRAINING = (2, 3, 4, 5)
ORL_PAPER = {
    "elm": (78.7, 84.7, 89.8, 93.5),
    "relm": (82.1, 87.9, 93.2, 95.0),
    "gelm": (86.7, 90.4, 95.0, 96.0),
    "gelml21": (87.8, 91.3, 96.3, 97.2),
}
SUBSPACE_PAPER = {
    "pca": (77.5, 84.1, 87.6, 90.7),
    "lda": (83.6, 87.8, 93.2, 94.1),
    "kpca": (42.6, 48.4, 43.8, 45.2),
    "kda": (52.5, 61.1, 70.3, 76.4),
}
AR_PAPER = {50: 85.0, 150: 92.1, 300: 93.9}


def evaluate(*args: object) -> Json:
    return json_lines("eval", *args, "--json")[0]


def cell(result: Json, paper: float | None = None) -> str:
    return f"{result['accuracy']:.1f} ± {result['sd']:.1f}" + (f" ({paper})" if paper else "")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(title: str, *columns: object) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))


def on_eth(data: Path, *args: object, features: str = "pixels") -> Json:
    protocol = ["--method", "delm", "--features", features, "--train-per-class", 5, "--repeats", 10]
    return evaluate(data / "papers/eth80", *protocol, *args)


def orl_row(label: str, folder: Path, paper: tuple[float, ...] | None, *args: object) -> None:
    results = [
        evaluate(folder, "--train-per-class", n, "--repeats", 20, *args) for n in ORL_TRAINING
    ]
    row(label, *map(cell, results, paper or [None] * len(results)), f"{results[-1]['nodes']:.0f}")


def orl_head(title: str) -> None:
    head(f"{title}; 20 splits; ours (the paper's)", "Training photos", *ORL_TRAINING, "Nodes at 5")


def eth(data: Path) -> None:
    head(
        "ETH-80, DELM; 5 training sets a class, 10 splits; ours (the paper's)",
        "",
        "Accuracy",
        "Settings",
    )
    for label, features, args in [
        ("our settings, cross-validated", "pixels", []),
        ("the paper's settings", "pixels", ["--paper", "--width", 150]),
        ("beyond the paper: LBP, not pixels", "lbp", []),
    ]:
        result = on_eth(data, *args, features=features)
        row(label, cell(result, 96.0), result["settings"])


def robustness(data: Path) -> None:
    head("ETH-80 with foreign images, and with smaller sets", "", "Accuracy")
    for noise in ("gallery", "probe", "both"):
        row(f"foreign images in: {noise}", cell(on_eth(data, "--noise", noise)))
    for size in (20, 10, 5):
        row(f"{size} images a set", cell(on_eth(data, "--set-size", size)))


def orl(data: Path) -> None:
    orl_head("ORL 32x32 (Table 2)")
    pixels = data / "papers/orl32"
    for method, paper in ORL_PAPER.items():
        orl_row(method, pixels, paper, "--method", method, "--features", "pixels")


def orl_additions(data: Path) -> None:
    orl_head("ORL, GELML21, beyond the paper's protocol")
    method = ["--method", "gelml21"]
    orl_row(
        "with mirrored copies",
        data / "papers/orl32",
        None,
        *method,
        "--features",
        "pixels",
        "--mirror",
        "--no-tune",
    )
    orl_row(
        "the embedding, 92x112",
        data / "papers/orl",
        None,
        *method,
        "--features",
        "embedding",
        "--nodes",
        1000,
    )


def subspaces(data: Path) -> None:
    orl_head("ORL 32x32, GELML21 on a subspace, 500 nodes (Table 3)")
    for name, paper in SUBSPACE_PAPER.items():
        args = ["--method", "gelml21", "--features", "pixels", "--subspace", name, "--nodes", 500]
        orl_row(name, data / "papers/orl32", paper, *args)


def ar(data: Path) -> None:
    head("AR (Table 4); 3 draws of the random weights; ours (the paper's)", "Dimensions", *AR_PAPER)
    files = ["--train", data / "papers/ar/train.csv", "--test", data / "papers/ar/test.csv"]
    for method in ("gelm", "gelml21"):
        results = [
            evaluate(*files, "--dims", dims, "--method", method, "--repeats", 3)
            for dims in AR_PAPER
        ]
        row(method, *map(cell, results, AR_PAPER.values() if method == "gelml21" else [None] * 3))


def open_set(data: Path) -> None:
    keys = [
        "rank1",
        "named_at_1_percent",
        "named_at_0_1_percent",
        "named_right",
        "named_wrong",
        "strangers_named",
    ]
    head("Open set on LFW, in percent", "", *keys)
    lfw = data / "lfw"
    folders = [
        "--enroll",
        lfw / "enroll",
        "--probe",
        lfw / "probe",
        "--strangers",
        lfw / "strangers",
    ]
    for result in json_lines("eval", *folders, "--json"):
        row(result["method"], *(result[key] for key in keys))


def youtube_size(_: Path) -> None:
    head(
        "DELM at the size of its YouTube test, synthetic",
        "",
        "Training, s",
        "A probe set, s",
        "Models, MB",
    )
    row("the paper", 1.01, 0.06, 14.3)
    (r,) = json_lines("bench", "--suite", "delm", "--threads", 2, "--json")
    row("ours, two threads", f"{r['train_s']:.2f}", f"{r['probe_s']:.3f}", f"{r['model_mb']:.1f}")
    row("speed-up from one", f"{r['train_speed_up']:.1f}", f"{r['probe_speed_up']:.1f}", "")


TABLES: dict[str, Callable[[Path], None]] = {
    table.__name__: table
    for table in (eth, robustness, orl, orl_additions, subspaces, ar, open_set, youtube_size)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("tables", nargs="*", help=", ".join(TABLES))
    args = parser.parse_args()
    for name in args.tables or TABLES:
        TABLES[name](args.data)


if __name__ == "__main__":
    main()
