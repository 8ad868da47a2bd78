title: "2015, table 3: the heuristic against the exact solver"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal model=mce
columns: [P, R, F, O, O_total, VI, energy, lower_bound]
rows:
  MCe+ILP: solver=ilp solver.gap=0.5 solver.time_limit=60
  MCe: solver=kl
  MCe, multilevel: solver=multilevel
blocks:
  Training set:
    settings: dataset=fbms59 dataset.split=train
    paper:
      MCe+ILP: {P: 94.161, R: 80.673, F: 86.897, O: 10, O_total: 15, VI: 0.0798}
      MCe: {P: 94.173, R: 80.534, F: 86.821, O: 10, O_total: 15, VI: 0.0794}
  Test set:
    settings: dataset=fbms59 dataset.split=test
    paper:
      MCe+ILP: {P: 93.292, R: 82.222, F: 87.41, O: 8, O_total: 13, VI: 0.0680}
      MCe: {P: 93.294, R: 82.227, F: 87.44, O: 8, O_total: 13, VI: 0.0680}
notes:
  - "The paper's figures are over the 13 sequences whose gap its solver closed to 0.5. Here the exact solver has a minute per graph."
