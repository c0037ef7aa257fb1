"""Measures place-well beside its baselines. `run` builds them and calls this."""

import argparse
import shutil
import ssl
import statistics
import sys
import time
from pathlib import Path

import boto3
import botocore
from backend import Player, backend
from rig import Instance

HERE = Path(__file__).resolve().parent
TARGET = HERE.parents[1] / "target"
COLUMNS = ["Cold CPU, ms", "Cold wall, ms", "Warm CPU, ms", "Peak MiB"]


def contenders(folder: Path) -> dict[str, tuple[list[str], dict[str, str]]]:
    """Each trusts what it would by default, and the benchmark's authority as well."""
    authority = folder / "ca.pem"

    def bundle(name: str, usual: Path) -> str:
        (folder / name).write_bytes(usual.read_bytes() + authority.read_bytes())
        return str(folder / name)

    system = bundle("system.pem", Path(ssl.get_default_verify_paths().cafile))
    boto = bundle("boto.pem", Path(botocore.__file__).with_name("cacert.pem"))
    return {
        "place-well": ([f"{TARGET}/lambda/place-well/bootstrap"], {"AWS_CA_BUNDLE": authority}),
        "Empty handler": ([f"{TARGET}/baselines/lambda/floor/bootstrap"], {}),
        "Rust, SDK defaults": (
            [f"{TARGET}/baselines/lambda/default-rust/bootstrap"],
            {"SSL_CERT_FILE": system},
        ),
        "Node, no SDK": (
            [shutil.which("node"), f"{HERE}/baselines/node.mjs"],
            {"NODE_EXTRA_CA_CERTS": authority},
        ),
        "Python, boto3": (
            [sys.executable, "-m", "awslambdaric", "with_boto3.handler"],
            {"AWS_CA_BUNDLE": boto, "PYTHONPATH": f"{HERE}/baselines"},
        ),
    }


def measure(command: list[str], environment: dict, player: Player, actions: int) -> list[float]:
    first = player.next_event()
    instance = Instance(command, environment)
    try:
        instance.invoke(first)
        cold_wall, cold_cpu = (time.perf_counter() - instance.launched) * 1000, instance.cpu_ms()
        for _ in range(actions):
            instance.invoke(player.next_event())
        return [cold_cpu, cold_wall, (instance.cpu_ms() - cold_cpu) / actions, instance.peak_mib()]
    finally:
        instance.close()


def report(samples: dict[str, list[list[float]]], sizes: dict[str, str]) -> None:
    print("| Function |", " | ".join(COLUMNS), "| Binary, MB |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    medians = {}
    for name, runs in samples.items():
        quartiles = [statistics.quantiles(column) for column in zip(*runs, strict=True)]
        medians[name] = [median for _, median, _ in quartiles]
        cells = [f"{median:.3g} ({low:.3g} to {high:.3g})" for low, median, high in quartiles]
        print(f"| {name} |", " | ".join(cells), f"| {sizes[name]} |")
    ours = medians.pop("place-well")
    for name, theirs in medians.items():
        cold, warm = theirs[0] / ours[0], theirs[2] / ours[2]
        print(f"{name}: {cold:.3g} times the cold CPU of place-well, {warm:.3g} times the warm")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--launches", type=int, default=21)
    parser.add_argument("--actions", type=int, default=200, help="after each launch; up to 500")
    options = parser.parse_args()

    with backend() as game:
        item = {"pk": {"S": "baseline"}, "version": {"N": "1"}, "data": {"B": bytes(600)}}
        dynamodb = boto3.client("dynamodb", endpoint_url=game.dynamodb_url)
        dynamodb.put_item(TableName="wellspring", Item=item)
        functions = contenders(game.folder)
        samples = {name: [] for name in functions}
        # Taking turns spreads the machine's moods evenly over the contenders.
        for _ in range(options.launches):
            for name, (command, own) in functions.items():
                run = measure(command, game.environment | own, Player(game.url), options.actions)
                samples[name].append(run)
    sizes = {
        name: f"{Path(command[0]).stat().st_size / 1e6:.2f}" if len(command) == 1 else ""
        for name, (command, _) in functions.items()
    }
    report(samples, sizes)


if __name__ == "__main__":
    main()
