title: "2016, table 4: tracking on 2D MOT 2015"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal detector=deepmatching
columns: [FAR, GT, MT, ML, FP, FN, IDs, FM, MOTA, MOTP, HOTA]
rows:
  Joint: model=joint
blocks:
  Training set:
    settings: dataset=mot15 dataset.split=train
  Test set:
    settings: dataset=mot15 dataset.split=test
    paper:
      Joint: {FAR: 1.8, FP: 10580, FN: 28508, IDs: 457, FM: 969, MOTA: 35.6, MOTP: 71.9}
notes:
  - "Only the benchmark's server scores the test set; `jointmc dataset=mot15 detector=deepmatching potentials=paper` writes submission.zip for it. The paper has 23.2% mostly tracked and 39.3% mostly lost."
