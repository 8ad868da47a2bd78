"""Motion segmentation and multi-object tracking as one minimum cost multicut."""

import os
from pathlib import Path


def _keep_compiled_code_in_the_cache_if_read_only() -> None:
    """numba writes beside the source, else into the home folder, and fails where it can do neither."""
    beside_source = Path(__file__).with_name("__pycache__")
    folder = beside_source if beside_source.exists() else beside_source.parent
    if os.environ.get("JOINTMC_CACHE") and not (folder.is_dir() and os.access(folder, os.W_OK)):
        os.environ.setdefault(
            "NUMBA_CACHE_DIR", str(Path(os.environ["JOINTMC_CACHE"]).expanduser().absolute() / "numba")
        )


_keep_compiled_code_in_the_cache_if_read_only()
