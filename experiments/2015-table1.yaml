title: "2015, table 1: motion segmentation on FBMS-59"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal
columns: [D, P, R, F, O, O_total, dense_P, dense_R, dense_F]
ranked_by: F
ranking: [MCe (8), MC (8), SC (8)]
rows:
  SC (8): model=sc
  MC (8): model=mc
  MC+pp (8): model=mc_pp
  MCe (8): model=mce
  MCe (8), prior 0.6: model=mce prior=0.6
  SC (4): model=sc sampling=4 export.masks=true
  MC (4): model=mc sampling=4 export.masks=true
  MCe (4): model=mce sampling=4 export.masks=true
blocks:
  Training set:
    settings: dataset=fbms59 dataset.split=train
    paper:
      SC (8): {D: 0.87, P: 85.10, R: 62.40, F: 72.0, O: 17, O_total: 65}
      MC (8): {D: 0.87, P: 84.94, R: 71.22, F: 77.48, O: 23, O_total: 65}
      MC+pp (8): {D: 0.87, P: 83.62, R: 72.12, F: 77.44, O: 24, O_total: 65}
      MCe (8): {D: 0.81, P: 86.73, R: 73.08, F: 79.32, O: 31, O_total: 65}
      MCe (8), prior 0.6: {D: 0.81, P: 86.91, R: 71.33, F: 78.35, O: 25, O_total: 65}
      SC (4): {D: 3.71, P: 82.33, R: 64.26, F: 72.27, O: 17, O_total: 65, dense_P: 81.50, dense_R: 63.23, dense_F: 71.21}
      MC (4): {D: 3.75, P: 82.98, R: 70.15, F: 76.03, O: 24, O_total: 65, dense_P: 82.92, dense_R: 68.19, dense_F: 74.84}
      MCe (4): {D: 3.47, P: 86.79, R: 73.36, F: 79.51, O: 28, O_total: 65, dense_P: 85.31, dense_R: 68.70, dense_F: 76.11}
  Test set:
    settings: dataset=fbms59 dataset.split=test
    paper:
      SC (8): {D: 0.92, P: 79.61, R: 60.91, F: 69.02, O: 24, O_total: 69}
      MC (8): {D: 0.92, P: 82.87, R: 69.89, F: 75.83, O: 27, O_total: 69}
      MC+pp (8): {D: 0.92, P: 80.60, R: 70.38, F: 75.15, O: 25, O_total: 69}
      MCe (8): {D: 0.87, P: 87.88, R: 67.7, F: 76.48, O: 25, O_total: 69}
      MCe (8), prior 0.6: {D: 0.86, P: 87.57, R: 70.19, F: 77.92, O: 25, O_total: 69}
      SC (4): {D: 3.95, P: 76.15, R: 61.11, F: 67.81, O: 22, O_total: 69, dense_P: 74.91, dense_R: 60.14, dense_F: 66.72}
      MC (4): {D: 3.98, P: 81.04, R: 68.67, F: 74.34, O: 25, O_total: 69, dense_P: 81.14, dense_R: 66.58, dense_F: 73.14}
      MCe (4): {D: 3.72, P: 86.81, R: 67.96, F: 76.24, O: 25, O_total: 69, dense_P: 85.95, dense_R: 65.07, dense_F: 74.07}
notes:
  - "The paper's figures are over 29 training and 30 test sequences, and compare only with runs on all of them."
  - "The number in brackets is the sampling. Edge-aware propagation stands in for the dense segmentation of Ochs and Brox."
