"""`jointmc download`: fetches a public dataset, and lays it out under the data root."""

import argparse
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from jointmc.core.errors import UserError


@dataclass(frozen=True)
class Archive:
    url: str
    folders: dict[str, str]
    """The place under the data root of each folder of the archive, wherever it lies in there."""


_FREIBURG = "https://lmb.informatik.uni-freiburg.de/resources/datasets/fbms"
DATASETS = {
    "mot15": [Archive("https://motchallenge.net/data/MOT15.zip", {"train": "MOT15/train", "test": "MOT15/test"})],
    "fbms59": [
        Archive(f"{_FREIBURG}/FBMS_{name}.zip", {name: f"FBMS59/{name}"}) for name in ("Trainingset", "Testset")
    ],
    "davis": [
        Archive(
            "https://graphics.ethz.ch/Downloads/Data/Davis/DAVIS-data.zip",
            {f"{kind}/480p": f"DAVIS/{kind}/480p" for kind in ("JPEGImages", "Annotations")},
        )
    ],
}


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("jointmc download", description="Each dataset has its own terms of use.")
    parser.add_argument("name", choices=DATASETS)
    parser.add_argument("--data-root", type=Path, default=os.environ.get("JOINTMC_DATA", "data"))
    parser.add_argument("--mirror", help="the URL of a folder that holds the same archives")
    args = parser.parse_args(arguments)
    for archive in DATASETS[args.name]:
        url = f"{args.mirror.rstrip('/')}/{archive.url.rpartition('/')[2]}" if args.mirror else archive.url
        fetch(url, archive.folders, args.data_root.expanduser())
    print(f"Run it with: jointmc dataset={args.name} data_root={args.data_root}")


def fetch(url: str, folders: dict[str, str], root: Path) -> None:
    """Never replaces a folder, and leaves none half filled."""
    wanted = {name: root / place for name, place in folders.items() if not (root / place).exists()}
    for place in (root / place for name, place in folders.items() if name not in wanted):
        print(f"{place} is already there; remove it to download it again.")
    if not wanted:
        return
    root.mkdir(parents=True, exist_ok=True)
    pooch.get_logger().setLevel("WARNING")
    with TemporaryDirectory(dir=root, prefix=".download-") as scratch:
        try:
            with zipfile.ZipFile(pooch.retrieve(url, None, "archive.zip", scratch, progressbar=True)) as archive:
                archive.extractall(scratch)
        except (OSError, zipfile.BadZipFile) as error:
            raise UserError(f"Could not download and unpack {url}: {error}. Try again, or give --mirror.") from error
        for name, place in wanted.items():
            found = [path for path in Path(scratch).rglob(name) if path.is_dir() and "__MACOSX" not in path.parts]
            if not found:
                raise UserError(f"{url} holds no folder {name}. Unpack it yourself, as docs/datasets.md shows.")
            place.parent.mkdir(parents=True, exist_ok=True)
            min(found, key=lambda path: len(path.parts)).rename(place)
