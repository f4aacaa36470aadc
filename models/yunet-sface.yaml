# The default pack. docs/models.md describes these keys.
name: yunet-sface
detector:
  type: yunet
  file: face_detection_yunet_2023mar.onnx
  hub: opencv/face_detection_yunet
  revision: 3cc26e7f1014a5ee5d74a42acee58bafc9d0a310
  sha256: 8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4
  licence: MIT
features:
  type: onnx
  file: face_recognition_sface_2021dec.onnx
  hub: opencv/face_recognition_sface
  revision: 3d7082438a6e4551e840c9b2bb60b71e8da4b524
  sha256: 0ba9fbfa01b5270c96627c4ef784da859931e02f04419c829e83484087c34e79
  licence: Apache-2.0; its training data is undocumented
  size: 112
  channels: rgb
  mean: 0
  std: 1
distances:
  threshold: 0.555
  tightening: 0.05
  vote_margin: 0.1
  same_person: 0.65
  duplicate: 0.03
