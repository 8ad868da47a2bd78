"""From labelled sequences to cached tables to scorers: one for all videos, and one without each fold."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from itertools import chain
from typing import Annotated, Literal

import numpy as np
from joblib import Parallel, delayed
from msgspec import Meta

from jointmc.core.arrays import Array
from jointmc.core.errors import UserError
from jointmc.core.parallel import ordered_map
from jointmc.core.progress import progress
from jointmc.pipeline.cache import Cache
from jointmc.pipeline.method import Method
from jointmc.potentials.file import Fit, Fits
from jointmc.potentials.network import Network
from jointmc.potentials.recognition import Content
from jointmc.potentials.scorer import Scorer
from jointmc.potentials.scorers import Library, Scorers
from jointmc.training.examples import Examples, Recorder
from jointmc.training.folds import assign_folds, videos_of
from jointmc.training.lessons import BOX_ROLES, OBJECT_ROLES, POINT_ROLES, Lesson, Source, generated_lessons, lessons_of
from jointmc.training.map_fit import MapTraining, MapVideo, fit_network
from jointmc.training.map_lessons import MapRecorder, map_lesson
from jointmc.training.network import Training, train

log = logging.getLogger(__name__)

Count = Annotated[int, Meta(ge=0)]
TABLE_CODE = ("features", "graph", "decode", "training", "metrics", "multicut")
MOST_ROWS = 12_000
"""Of one role in one lesson."""
HALF_TRUST_FRAMES = 2000
"""With this many labelled frames, a user's labels count as much as what the shipped scorers know."""


@dataclass(frozen=True)
class FitSettings:
    start: Literal["shipped", "nothing"]
    rounds: Annotated[int, Meta(ge=1)]
    folds: Annotated[int, Meta(ge=2)]
    noisy_copies: Count
    simulations: Count
    generated: Count
    only: list[str]
    roles: dict[str, Training]
    networks: dict[str, MapTraining]

    def fits(self, role: str) -> bool:
        return any(fnmatch(role, pattern) for pattern in self.only)

    def training_of(self, role: str) -> Training:
        return next(training for pattern, training in self.roles.items() if fnmatch(role, pattern))


def fit_potentials(
    sources: Sequence[Source], settings: FitSettings, method: Method, own_folds: Sequence[int] | None = None
) -> Fits:
    """Later roles see the answers of earlier ones, so each round makes its tables with the last round's scorers.

    `own_folds` puts each real source into a fold of the caller's choice; a negative one is never left out.
    """
    real = [source for source in sources if not source.is_generated]
    contents = {id(source): source.content() for source in real}
    names, videos = videos_of([(source.clip, source.labels, contents[id(source)]) for source in real])
    video_of = dict(zip(contents, names, strict=True))
    families = (BOX_ROLES, POINT_ROLES, OBJECT_ROLES)
    wanted = [any(map(settings.fits, roles)) for roles in families]
    networks = [role for role in settings.networks if settings.fits(role) and settings.start == "nothing"]
    if not (any(wanted) or networks):
        raise UserError(
            f"fit.only={settings.only} matches no role. Choose from: {', '.join(chain(*families))}; "
            f"and with fit.start=nothing, {', '.join(settings.networks)}."
        )
    lessons = [
        one for source in sources for one in lessons_of(source, settings.noisy_copies, settings.simulations, wanted)
    ]
    lessons += generated_lessons(sources[0].method, settings.generated)
    base = method.library
    by_video = {video_of[key]: content for key, content in contents.items()}
    given = {name: fold for name, content in by_video.items() if (fold := base.fold_of(content)) is not None}
    given = dict(zip(names, own_folds, strict=True)) if own_folds else given if settings.start == "shipped" else {}
    folds = assign_folds(names, settings.folds, given)
    frames = {name: len(source.clip.video) for name, source in zip(names, real, strict=True)}
    trainer = _Trainer(settings, base, by_video, folds, sum(frames.values()), method.settings.threads)
    library, cache = base, Cache(method.settings.cache_dir, method.settings.cache_limit)
    fits = Fits(videos, {})
    for role in networks:
        held_out = {id(source): _held_out(library, contents.get(id(source))) for source in sources}
        fits.networks[role] = _fit_maps(role, sources, held_out, video_of, folds, settings.networks[role])
        library = base.with_fits(fits)
    for number in range(1, settings.rounds * any(wanted) + 1):

        def tables(job: tuple[int, Lesson], library: Library = library, number: int = number) -> dict[str, Examples]:
            seed, lesson = job
            scorers = _held_out(library, contents.get(id(lesson.source)))
            return _tables(lesson, scorers, settings, (number, seed), cache)

        made = ordered_map(tables, enumerate(lessons), method.settings.threads)
        by_role: dict[str, list[tuple[str | None, Examples]]] = defaultdict(list)
        for lesson, found in zip(
            lessons, progress(made, f"round {number}: tables", len(lessons), "lesson"), strict=True
        ):
            for role, examples in found.items():
                by_role[role].append((video_of.get(id(lesson.source)), _balanced(examples, lesson.weight)))
        if not by_role:
            raise UserError("These runs ask nothing that their labels can teach. Use potentials=learned.")
        fits = replace(fits, roles=trainer.fit(by_role, with_folds=number == settings.rounds))
        library = base.with_fits(fits)
    return fits


def _fit_maps(
    role: str,
    sources: Sequence[Source],
    scorers: Mapping[int, Scorers],
    video_of: Mapping[int, str],
    folds: Mapping[str, int],
    training: MapTraining,
) -> Fit[Network]:
    sources, threads = [source for source in sources if source.is_unaided], sources[0].method.settings.threads

    def lesson(source: Source) -> MapRecorder:
        frames = training.generated_frames if source.is_generated else training.frames
        return map_lesson(source, role, scorers[id(source)], frames)

    recorders = list(progress(ordered_map(lesson, sources, threads), f"{role}: examples", len(sources), "lesson"))
    videos = [
        MapVideo(video_of.get(id(source)), source.weight, recorder.noted)
        for source, recorder in zip(sources, recorders, strict=True)
        if recorder.noted
    ]
    if not videos:
        raise UserError(f"Nothing here teaches {role}. It needs labelled masks, and runs with detector=none.")
    return fit_network(role, max(recorder.features for recorder in recorders), videos, folds, training, threads)


def _held_out(library: Library, content: Content | None) -> Scorers:
    """Where they can, earlier roles answer without having seen the video, so later ones learn their real errors."""
    whole, left_out = (library.scorers_for(content, leave_out) for leave_out in (False, True))
    return replace(left_out, by_role={role: left_out.by_role[role] or one for role, one in whole.by_role.items()})


def _tables(
    lesson: Lesson, scorers: Scorers, settings: FitSettings, seed: tuple[int, int], cache: Cache
) -> dict[str, Examples]:
    def compute() -> Iterator[tuple[str, Array]]:
        random, noted = np.random.default_rng(seed), defaultdict[str, list[Examples]](list)
        lesson.run(
            lambda teach: Recorder(**vars(scorers), teach=teach, wanted=settings.only, random=random, noted=noted)
        )
        parts = {role: Examples.join(parts).sample(MOST_ROWS, random) for role, parts in noted.items()}
        yield "roles", np.array([role for role, examples in parts.items() if len(examples.weights)], str)
        yield from ((f"{role}/{name}", array) for role, one in parts.items() for name, array in vars(one).items())

    material = lesson.source and lesson.source.identity
    entry = cache.entry(
        "tables", TABLE_CODE, (material, lesson.identity, scorers.identity, settings.only, seed), compute
    )
    fields = Examples.__dataclass_fields__
    return {role: Examples(*(entry[f"{role}/{name}"] for name in fields)) for role in entry["roles"].tolist()}


def _balanced(examples: Examples, weight: float) -> Examples:
    """A lesson counts by the root of its size, so that crowded and long videos do not drown the others."""
    return replace(examples, weights=examples.weights * np.float32(weight / np.sqrt(examples.weights.sum())))


@dataclass(frozen=True)
class _Trainer:
    settings: FitSettings
    base: Library
    contents: Mapping[str, Content]
    folds: Mapping[str, int]
    frames: int
    threads: int

    def fit(self, by_role: Mapping[str, list[tuple[str | None, Examples]]], with_folds: bool) -> dict[str, Fit]:
        fold_of = {role: {name: self.folds[name] for name, _ in parts if name} for role, parts in by_role.items()}
        if self.settings.start == "shipped" and len(set(self.folds.values())) > 1:
            # Nothing could check a role that only one fold teaches, so it keeps its shipped scorer.
            fold_of = {role: folds for role, folds in fold_of.items() if len(set(folds.values())) > 1}
        jobs: list[tuple[str, int | None]] = []
        for role, folds in fold_of.items():
            distinct = sorted({fold for fold in folds.values() if fold >= 0})
            jobs += [(role, fold) for fold in [None, *distinct * (with_folds and len(set(folds.values())) > 1)]]
        trust = self.frames / (self.frames + HALF_TRUST_FRAMES)
        calls = (
            delayed(train)(
                self._examples(role, by_role[role], fold),
                self.settings.training_of(role),
                self._start(role, fold),
                trust,
            )
            for role, fold in jobs
        )
        trained = Parallel(max(min(self.threads, len(jobs)), 1), return_as="generator", max_nbytes=None)(calls)
        scorers = dict(zip(jobs, progress(trained, "training", len(jobs), "scorer"), strict=True))
        log.info("Fitted %s to %d videos.", ", ".join(fold_of), len(self.folds))
        return {
            role: Fit(
                scorers[role, None],
                folds,
                {fold: scorers[role, fold] for fold in folds.values() if (role, fold) in scorers},
            )
            for role, folds in fold_of.items()
        }

    def _examples(self, role: str, parts: list[tuple[str | None, Examples]], left_out: int | None) -> Examples:
        """Heavier rows are likelier to be drawn, which evens out the weights within a batch."""
        kept = [examples for name, examples in parts if name is None or self.folds[name] != left_out]
        mass = sum(float(np.sqrt(examples.weights).sum()) for examples in kept)
        random, per_mass = np.random.default_rng(0), self.settings.training_of(role).examples / mass
        return Examples.join([examples.thinned(np.sqrt(examples.weights) * per_mass, random) for examples in kept])

    def _start(self, role: str, fold: int | None) -> Scorer | None:
        """A fold starts from a scorer that never saw its videos."""
        if self.settings.start == "nothing":
            return None
        starts = [self.base.scorers_for(self.contents[name], True) for name, own in self.folds.items() if own == fold]
        whole = self.base.scorers_for(None, leave_out=False).by_role.get(role)
        start = next((one.by_role[role] for one in starts if one.by_role.get(role) is not whole), whole)
        return start if isinstance(start, Scorer) else None
