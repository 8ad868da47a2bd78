title: "2015, table 2: seconds per sequence on FBMS-59"
kind: table
settings: potentials=paper flow=fine potentials.leave_out=true export=minimal threads=1
cold: true
columns: [seconds, seconds_std]
rows:
  SC (4): model=sc sampling=4
  SC (8): model=sc
  MCe (4): model=mce sampling=4
  MCe (8): model=mce
blocks:
  Training set:
    settings: dataset=fbms59 dataset.split=train
    paper:
      SC (4): {seconds: 667, seconds_std: 968}
      SC (8): {seconds: 176, seconds_std: 149}
      MCe (4): {seconds: 631, seconds_std: 1010}
      MCe (8): {seconds: 143, seconds_std: 148}
  Test set:
    settings: dataset=fbms59 dataset.split=test
    paper:
      SC (4): {seconds: 820, seconds_std: 1310}
      SC (8): {seconds: 195, seconds_std: 166.5}
      MCe (4): {seconds: 780, seconds_std: 1420}
      MCe (8): {seconds: 169, seconds_std: 221}
notes:
  - "Our times include the optical flow. The paper's are from a 2.7 GHz Xeon, over all 59 sequences."
