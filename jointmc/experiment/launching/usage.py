"""`jointmc --help`. Hydra's own takes over a second to list the choices."""

from jointmc.experiment.config import GROUPS, choices_of

TEXT = """\
jointmc segments and tracks the moving things in a video.

  jointmc                                        run the generated demo
  jointmc dataset=video dataset.path=clip.mp4    run your own video
  jointmc dataset=mot15 detector=frcnn           run a dataset under data_root=
  jointmc -m prior=0.4,0.5,0.6                   sweep
  jointmc score dataset=mot15 results=FOLDER     score any method's result files
  jointmc fit dataset=mot15                      fit potentials to a labelled dataset
  jointmc preset NAME                            make a table or figure of the papers
  jointmc download NAME                          fetch a public dataset
  jointmc dashboard                              compare runs in MLflow

Choices:
{choices}

Settings:
  prior=P               the prior cut probability, in (0, 1); higher gives more clusters
  sampling=PIXELS       the spacing of the trajectories
  dataset.split=SPLIT   train, val, test or all; dataset.sequences=[a,b] picks sequences
  data_root=FOLDER      default: $JOINTMC_DATA, else data
  hydra.run.dir=FOLDER  where the results go; default: a new folder under outputs

`jointmc --cfg job` prints every setting, and docs/configuration.md explains them."""


def usage() -> str:
    return TEXT.format(choices="\n".join(f"  {group}={'|'.join(choices_of(group))}" for group in GROUPS))
