"""The archive that the MOTChallenge server takes: one NAME.txt per sequence, at its top level."""

from collections.abc import Collection
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from jointmc.core.video import Clip
from jointmc.datasets.mot15 import TEST_FRAME_RATES, TRAIN_FRAME_RATES
from jointmc.experiment.jobs.job import Job


def is_submittable(clip: Clip) -> bool:
    """A test sequence of MOT15, with all its frames."""
    in_test_set = clip.folder is not None and clip.folder.parts[-3:-1] == ("MOT15", "test")
    return in_test_set and len(clip.video) == clip.video.whole_length


def write_submission(job: Job) -> None:
    tracks = sorted(name for name in job.folder.files if name.parent == Path("tracks"))
    with job.folder.staged() as stage, ZipFile(stage / "submission.zip", "w") as archive:
        for name in tracks:
            # A ZipInfo of its own has a fixed date, so the bytes repeat.
            archive.writestr(ZipInfo(name.name), (job.folder.path / name).read_bytes(), ZIP_DEFLATED)
    if note := what_is_missing(job.summary.sequences):
        job.summary.notes.append(note)


def what_is_missing(sequences: Collection[str]) -> str | None:
    """The server counts the files, and wants those of the training sequences too."""
    gaps = [
        f"these {split} sequences of MOT15: {', '.join(missing)}"
        for split, names in (("test", TEST_FRAME_RATES), ("training", TRAIN_FRAME_RATES))
        if (missing := [name for name in names if name not in sequences])
    ]
    if not gaps:
        return None
    return (
        f"submission.zip lacks {'; and '.join(gaps)}. MOTChallenge's server asks for the results of both splits: "
        "run dataset=mot15 dataset.split=all on the whole dataset."
    )
