title: "2015, figure 6: boundaries and volumes on VSB100"
kind: curves
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal sampling=4
priors: [0.2, 0.3, 0.4, 0.5, 0.6, 0.7]
panels: [{x: BPR_R, y: BPR_P}, {x: VPR_R, y: VPR_P}]
columns: [BPR_P, BPR_R, BPR_F, VPR_P, VPR_R, VPR_F]
rows:
  MCe: model=mce
blocks:
  VSB100:
    settings: dataset=vsb100
notes:
  - "The paper uses the labels of the motion subtask, and prints no values. It finds high boundary precision at low recall, and high volume recall."
