# Spectral clustering of the motion affinities, after Ochs, Malik and Brox 2014.
defaults:
  - mc
  - _self_

name: sc
clustering:
  _target_: jointmc.baselines.spectral.Spectral
  # Eigenvectors of the normalised Laplacian are used up to this eigenvalue and this count.
  max_eigenvalue: 0.2
  max_vectors: 12
  # Two clusters stay apart if the affinity across their border is below the median divided by this.
  regularity: 5.0
