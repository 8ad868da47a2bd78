title: "2016, table 2: motion segmentation of pedestrians"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal detector=dpm_tracklets
model_labelled: true
columns: [D, P, R, F, O, O_total]
ranked_by: F
ranking: [Joint, MCe + det., MCe, SC]
rows:
  SC: model=sc
  MCe: model=mce
  MCe + det.: model=mce_det
  Tracklets + traj.: model=tracklets_traj
  Joint: model=joint
blocks:
  TUD-Campus:
    settings: dataset=tud dataset.sequences=TUD-Campus
    paper:
      SC: {D: 0.80, P: 71.67, R: 47.28, F: 56.97, O: 2, O_total: 8}
      MCe: {D: 0.80, P: 58.94, R: 59.68, F: 59.31, O: 3, O_total: 8}
      MCe + det.: {D: 0.80, P: 73.93, R: 58.67, F: 65.43, O: 3, O_total: 8}
      Tracklets + traj.: {D: 0.80, P: 85.15, R: 66.40, F: 74.61, O: 5, O_total: 8}
      Joint: {D: 0.80, P: 75.67, R: 61.97, F: 68.13, O: 3, O_total: 8}
  TUD-Crossing:
    settings: dataset=tud dataset.sequences=TUD-Crossing
    paper:
      SC: {D: 0.85, P: 67.92, R: 20.16, F: 31.09, O: 0, O_total: 15}
      MCe: {D: 0.85, P: 43.78, R: 38.53, F: 40.99, O: 1, O_total: 15}
      MCe + det.: {D: 0.85, P: 67.34, R: 57.33, F: 61.93, O: 3, O_total: 15}
      Tracklets + traj.: {D: 0.85, P: 63.10, R: 57.45, F: 60.14, O: 5, O_total: 15}
      Joint: {D: 0.85, P: 62.10, R: 64.65, F: 63.35, O: 8, O_total: 15}
  ParkingLot:
    settings: dataset=parkinglot
    paper:
      SC: {D: 1.01, P: 77.06, R: 14.79, F: 24.81, O: 0, O_total: 15}
      MCe: {D: 1.01, P: 58.97, R: 18.14, F: 27.75, O: 0, O_total: 15}
      MCe + det.: {D: 1.01, P: 74.51, R: 63.52, F: 68.47, O: 5, O_total: 15}
      Tracklets + traj.: {D: 1.01, P: 77.54, R: 53.16, F: 63.01, O: 4, O_total: 15}
      Joint: {D: 1.01, P: 72.62, R: 66.93, F: 69.66, O: 7, O_total: 15}
notes:
  - "The masks are model-labelled: SAM, prompted with the true boxes of every 20th frame. The runs use the template, not SAM."
  - "TUD-Crossing has figures only where its labels are present: MOT15 does not publish them."
