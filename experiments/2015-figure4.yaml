title: "2015, figure 4: variation of information over the prior"
kind: curves
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal
priors: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]
panels: [{x: VI_precision, y: VI_recall}]
columns: [VI, VI_precision, VI_recall, F]
rows:
  MC: model=mc
  MC+pp: model=mc_pp
  MCe: model=mce
blocks:
  Training set:
    settings: dataset=fbms59 dataset.split=train
  Test set:
    settings: dataset=fbms59 dataset.split=test
notes:
  - "The paper prints no values. It finds the curve of MCe below those of MC+pp and MC, which lie close together."
