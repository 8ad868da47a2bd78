title: "2016, table 3: tracking with DPM tracklets"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal detector=dpm_tracklets
columns: [Rcll, Prcsn, FAR, GT, MT, PT, ML, FP, FN, IDs, FM, MOTA, MOTP, MOTAL]
ranked_by: MOTA
ranking: [Joint, Tracklets + traj., MCe + det.]
rows:
  Tracklets + traj.: model=tracklets_traj
  MCe + det.: model=mce_det
  Joint: model=joint
blocks:
  TUD-Campus:
    settings: dataset=tud dataset.sequences=TUD-Campus
    paper:
      Tracklets + traj.: {Rcll: 90.3, Prcsn: 94.5, FAR: 0.27, GT: 8, MT: 6, PT: 1, ML: 1, FP: 19, FN: 35, IDs: 0, FM: 0, MOTA: 85.0, MOTP: 77.1, MOTAL: 85.0}
      MCe + det.: {Rcll: 82.5, Prcsn: 93.7, FAR: 0.28, GT: 8, MT: 5, PT: 2, ML: 1, FP: 20, FN: 63, IDs: 3, FM: 2, MOTA: 76.0, MOTP: 77.4, MOTAL: 76.7}
      Joint: {Rcll: 87.5, Prcsn: 98.4, FAR: 0.07, GT: 8, MT: 5, PT: 2, ML: 1, FP: 5, FN: 45, IDs: 1, FM: 0, MOTA: 85.8, MOTP: 77.0, MOTAL: 86.0}
  TUD-Crossing:
    settings: dataset=tud dataset.sequences=TUD-Crossing
    paper:
      Tracklets + traj.: {Rcll: 85.4, Prcsn: 97.7, FAR: 0.11, GT: 13, MT: 9, PT: 4, ML: 0, FP: 22, FN: 161, IDs: 5, FM: 11, MOTA: 82.9, MOTP: 76.9, MOTAL: 83.3}
      MCe + det.: {Rcll: 92.5, Prcsn: 83.3, FAR: 1.01, GT: 13, MT: 12, PT: 1, ML: 0, FP: 204, FN: 83, IDs: 14, FM: 5, MOTA: 72.7, MOTP: 77.2, MOTAL: 73.8}
      Joint: {Rcll: 85.5, Prcsn: 97.7, FAR: 0.11, GT: 13, MT: 9, PT: 4, ML: 0, FP: 22, FN: 160, IDs: 2, FM: 9, MOTA: 83.3, MOTP: 77.3, MOTAL: 83.4}
  ParkingLot:
    settings: dataset=parkinglot
    paper:
      Tracklets + traj.: {Rcll: 96.6, Prcsn: 93.6, FAR: 0.66, GT: 14, MT: 13, PT: 1, ML: 0, FP: 164, FN: 85, IDs: 9, FM: 13, MOTA: 89.5, MOTP: 76.9, MOTAL: 89.9}
      MCe + det.: {Rcll: 96.8, Prcsn: 88.6, FAR: 1.23, GT: 14, MT: 13, PT: 1, ML: 0, FP: 307, FN: 79, IDs: 6, FM: 15, MOTA: 84.1, MOTP: 77.0, MOTAL: 84.3}
      Joint: {Rcll: 96.6, Prcsn: 94.9, FAR: 0.52, GT: 14, MT: 13, PT: 1, ML: 0, FP: 129, FN: 85, IDs: 6, FM: 15, MOTA: 91.1, MOTP: 77.2, MOTAL: 91.3}
notes:
  - "TUD-Crossing has figures only where its labels are present: MOT15 does not publish them."
