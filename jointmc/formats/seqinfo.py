"""MOTChallenge's `seqinfo.ini`."""

import configparser
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from jointmc.core.errors import UserError
from jointmc.formats.text import read_text

_Count = Annotated[int, msgspec.Meta(ge=0, le=10**8)]


@dataclass(frozen=True)
class SequenceInfo:
    """Named as in the file, in lower case. A number that the file does not give is 0."""

    imdir: str = "img1"
    framerate: Annotated[float, msgspec.Meta(ge=0, le=10**6)] = 0
    seqlength: _Count = 0
    imwidth: _Count = 0
    imheight: _Count = 0


def read_sequence_info(path: Path) -> SequenceInfo:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_file(map(str.strip, read_text(path).splitlines()), source=path.name)
        entries = {key: value.strip("\"'") for section in parser.values() for key, value in section.items()}
        return msgspec.convert({key: value for key, value in entries.items() if value}, SequenceInfo, strict=False)
    except (configparser.Error, msgspec.ValidationError) as error:
        raise UserError(f"{path}: {' '.join(str(error).split())[:200]}. Correct or delete the file.") from error
