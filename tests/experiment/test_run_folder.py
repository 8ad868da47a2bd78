import os

import pytest

from jointmc.core.errors import UserError
from jointmc.experiment.results.run_folder import RunFolder


def run(root, files, inputs=(), succeeds=True, meanwhile=lambda: None):
    folder = RunFolder(root, inputs)
    folder.take(files)
    try:
        with folder.staged() as stage:
            for name, text in files.items():
                (stage / name).parent.mkdir(exist_ok=True)
                (stage / name).write_text(text)
        meanwhile()
        if succeeds:
            folder.complete()
    finally:
        folder.release()


def contents(root):
    files = (path for path in root.rglob("[!.]*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_text() for path in files}


def test_old_results_stay_until_the_new_ones_are_complete(tmp_path):
    run(tmp_path, {"tracks/a": "1", "masks/a": "1"})
    run(tmp_path, {"tracks/a": "2"}, succeeds=False)
    assert contents(tmp_path) == {"tracks/a": "1", "masks/a": "1", "incomplete/tracks/a": "2"}
    run(tmp_path, {"tracks/a": "3"})
    assert contents(tmp_path) == {"tracks/a": "3"}
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["tracks"]


def test_a_changed_file_is_neither_replaced_nor_removed(tmp_path):
    run(tmp_path, {"tracks/a": "1"})
    stat = (tmp_path / "tracks/a").stat()
    (tmp_path / "tracks/a").write_text("7")
    os.utime(tmp_path / "tracks/a", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    with pytest.raises(UserError, match="changed after a run wrote it"):
        run(tmp_path, {"tracks/a": "2"})
    run(tmp_path, {"tracks/b": "2"})
    assert contents(tmp_path) == {"tracks/a": "7", "tracks/b": "2"}


def test_a_change_during_the_run_loses_neither_side(tmp_path):
    run(tmp_path, {"tracks/a": "1"})
    with pytest.raises(UserError, match="in the way"):
        run(tmp_path, {"tracks/a": "2"}, meanwhile=lambda: (tmp_path / "tracks/a").write_text("mine"))
    assert contents(tmp_path) == {"tracks/a": "mine", "incomplete/tracks/a": "2"}


def test_what_the_run_reads_is_kept(tmp_path):
    run(tmp_path, {"masks/a": "1", "potentials.json": "1"})
    with pytest.raises(UserError, match="this run reads it"):
        run(tmp_path, {"masks/a": "2"}, inputs=[tmp_path / "masks"])
    run(tmp_path, {"tracks/a": "2"}, inputs=[tmp_path / "potentials.json", tmp_path.parent])
    assert contents(tmp_path) == {"potentials.json": "1", "tracks/a": "2"}


def test_a_folder_of_format_1_loses_only_the_files_that_are_older_than_its_run_json(tmp_path):
    for seconds, name in enumerate(["untouched", "run.json", "corrected"]):
        (tmp_path / name).write_text("1")
        os.utime(tmp_path / name, (seconds, seconds))
    (tmp_path / ".jointmc-files").write_text("untouched\nrun.json\ncorrected\n")
    (tmp_path / ".hydra").mkdir()
    (tmp_path / ".hydra/config.yaml").write_text("1")
    run(tmp_path, {"new": "2", ".hydra/config.yaml": "2"})
    assert contents(tmp_path) == {"corrected": "1", "new": "2", ".hydra/config.yaml": "2"}
