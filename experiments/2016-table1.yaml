title: "2016, table 1: motion segmentation on FBMS-59"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal
columns: [D, P, R, F, O, O_total]
ranked_by: F
ranking: [Joint (Faster R-CNN), Joint (DETR), Joint (LSDA), MCe, SC]
rows:
  SC: model=sc
  MCe: model=mce
  MCe + det. (LSDA): model=mce_det detector=lsda
  Joint (LSDA): detector=lsda
  MCe + det. (Faster R-CNN): model=mce_det detector=frcnn
  Joint (Faster R-CNN): detector=frcnn
  MCe + det. (DETR): model=mce_det detector=detr
  Joint (DETR): detector=detr
blocks:
  Training set:
    settings: dataset=fbms59 dataset.split=train
    paper:
      SC: {P: 85.10, R: 62.40, F: 72.0, O: 17, O_total: 65}
      MCe: {P: 86.73, R: 73.08, F: 79.32, O: 31, O_total: 65}
      MCe + det. (LSDA): {P: 86.43, R: 75.79, F: 80.76, O: 31, O_total: 65}
      Joint (LSDA): {P: 86.43, R: 75.79, F: 80.76, O: 31, O_total: 65}
      MCe + det. (Faster R-CNN): {P: 83.46, R: 79.46, F: 81.41, O: 35, O_total: 65}
      Joint (Faster R-CNN): {P: 84.85, R: 80.17, F: 82.44, O: 35, O_total: 65}
  Test set:
    settings: dataset=fbms59 dataset.split=test
    paper:
      SC: {P: 79.61, R: 60.91, F: 69.02, O: 24, O_total: 69}
      MCe: {P: 87.88, R: 67.7, F: 76.48, O: 25, O_total: 69}
      Joint (LSDA): {P: 87.46, R: 70.80, F: 78.25, O: 29, O_total: 69}
      Joint (Faster R-CNN): {P: 84.52, R: 77.36, F: 80.78, O: 35, O_total: 69}
notes:
  - "The paper's figures are over 29 training and 30 test sequences, and compare only with runs on all of them."
