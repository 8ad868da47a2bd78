# All three edge types (2016, eq. 1). The other models leave some out.
name: joint
low: ${potentials.low}
high: ${potentials.${scene.task}.high}
high_offset: ${potentials.${scene.task}.high_offset}
cross: ${potentials.${scene.task}.cross}
finding: ${potentials.finding}
clustering:
  _target_: jointmc.graph.clustering.Multicut
