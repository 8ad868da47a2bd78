# The shipped scorers that use the boxes which the trajectories carry from frame to frame.
defaults:
  - own
  - _self_

start: nothing
noisy_copies: 4
only: [meetings, detours, followed]
runs:
  - {weight: 2.5, copies: 4, settings: "dataset=mot15 dataset.split=train detector=frcnn"}
  - {weight: 2.5, copies: 4, settings: "dataset=mot15 dataset.split=train detector=public"}
  - {weight: 0.8, simulated: true, settings: "dataset=folder dataset.path=${data_root}/clips/davis-train"}
  - {weight: 0.3, copies: 0.5, simulated: true, generated: true, settings: "dataset=generated dataset.count=60"}
  - weight: 0.6
    copies: 1.5
    cutouts: &cutouts dataset=folder dataset.path=${data_root}/clips/davis-train
    settings: dataset=folder dataset.path=${data_root}/boxes/mot17-yolox dataset.stop=160
  - weight: 0.6
    copies: 1.5
    cutouts: *cutouts
    settings: dataset=folder dataset.path=${data_root}/boxes/dance dataset.stop=240 dataset.sequences=[dancetrack0004,dancetrack0019,dancetrack0034,dancetrack0047,dancetrack0073,dancetrack0090]
  - weight: 0.6
    copies: 1.5
    cutouts: *cutouts
    settings: dataset=folder dataset.path=${data_root}/boxes/kitti-car dataset.stop=160 dataset.sequences=['0002','0004','0008','0018']
  - weight: 0.4
    copies: 1
    cutouts: *cutouts
    settings: dataset=folder dataset.path=${data_root}/boxes/sports-simulated dataset.stop=160 dataset.sequences=[v_1LwtoLPw2TU_c014,v_2j7kLB-vEEk_c002,v_4LXTUim5anY_c003]
  - weight: 0.4
    copies: 1
    cutouts: *cutouts
    settings: dataset=folder dataset.path=${data_root}/boxes/animals-simulated dataset.stop=160 dataset.sequences=[deer_4,duck_6,horse_6]
