"""The table and the plot of `presets.py`, from the report that it saves as JSON."""

from pathlib import Path
from typing import Any

from benchmarks.speed.peers import PEERS

_TITLES = {"simalign": "SimAlign", "awesome-align": "awesome-align"}


def describe(report: dict[str, Any]) -> str:
    machine = report["machine"]
    return (
        f"{report['pairs']} pairs of {report['data']}; {machine['processor']} "
        f"({machine['extensions']}; torch uses {machine['instructions']}), "
        f"threads: {machine['threads']}, "
        f"{machine['gflops']:.0f} GFLOP/s in float32"
    )


def table(report: dict[str, Any]) -> str:
    peers = [name for name in PEERS if name in report["systems"]]
    header = ["System", "Pairs/s", *(f"× {_TITLES[peer]}" for peer in peers), "AER (%)"]
    header += ["Peak memory (MiB)", "Start-up (s)", "One pair (ms)", "Share of matmul rate"]
    rows = [header, ["---", *["---:"] * (len(header) - 1)]]
    for name, system in report["systems"].items():
        rows.append(
            [
                _TITLES.get(name, f"`{name}`"),
                f"{system['pairs_per_second']:.1f}",
                *(f"{system['speed_ratio'][peer]:.2f}" for peer in peers),
                f"{100 * system['aer']:.1f}",
                f"{system['peak_memory_mib']:.0f}",
                f"{system['startup_seconds']:.1f}",
                f"{system['latency_ms']:.0f}",
                f"{system['matmul_share']:.0%}",
            ]
        )
    lines = [f"| {' | '.join(row)} |" for row in rows]
    failures = [f"\n`{name}` failed: {why}" for name, why in report["failures"].items()]
    return "\n".join([f"{describe(report)}.", "", *lines, "", *_ratios(report), *failures, ""])


def _ratios(report: dict[str, Any]) -> list[str]:
    """Each preset against itself in another checkout, and its start-up against spaCy's own."""
    systems, blank = report["systems"], report["machine"]["blank_seconds"]
    lines = []
    for other, theirs in systems.items():
        name, _, checkout = other.partition("@")
        if checkout and name in systems:
            ratio = systems[name]["pairs_per_second"] / theirs["pairs_per_second"]
            lines.append(f"`{name}` runs at {ratio:.2f} times its speed in {checkout}.")
    ours = {name: system for name, system in systems.items() if name not in PEERS}
    starts = ", ".join(f"`{name}` {x['startup_seconds'] / blank:.2f}" for name, x in ours.items())
    return [*lines, f'Start-up as a multiple of `spacy.blank("en")`, {blank:.1f} s: {starts}.']


def plot(report: dict[str, Any], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import LogLocator, NullFormatter

    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    points = sorted(
        (system["pairs_per_second"], 100 * system["aer"], name)
        for name, system in report["systems"].items()
    )
    for speed, error, name in points:
        colour, marker = ("#666666", "s") if name in PEERS else ("#0072b2", "o")
        axes.scatter(speed, error, s=55, color=colour, marker=marker, zorder=2)
        # A label goes on the side away from a close neighbour.
        crowded_above = any(
            1 / 2.2 < x / speed < 2.2 and (error, speed) < (y, x) and y < error + 3
            for x, y, _ in points
        )
        axes.annotate(
            _TITLES.get(name, name),
            (speed, error),
            xytext=(0, -15 if crowded_above else 8),
            textcoords="offset points",
            ha="center",
            color=colour,
        )
    axes.set_xscale("log")
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_xlim(points[0][0] / 1.7, points[-1][0] * 1.7)
    axes.margins(y=0.15)
    axes.set_xlabel("Pairs a second (log scale; right is faster)")
    axes.set_ylabel("AER in percent (lower is better)")
    axes.set_title(describe(report), fontsize=8, wrap=True)
    axes.grid(color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
