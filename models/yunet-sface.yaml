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
  # The length of the network's output falls as a face gets blurred, covered or turned away.
  unreadable_length: 6
  clear_length: 12
distances:
  threshold: 0.555
  tightening: 0.05
  vote_margin: 0.1
  same_person: 0.65
  duplicate: 0.03
  # The mean feature of 1,000 people's photos, from the strangers of lfw/tune.
  mean_face: >
    -0.052 -0.012 0.028 0.001 0.056 0.031 0.016 0.014 -0.027 0.016 -0.019 0.048 -0.020 0.021
    0.010 0.006 -0.050 -0.014 -0.082 -0.005 -0.001 0.006 0.026 -0.022 -0.012 -0.013 0.004 -0.030
    0.009 -0.029 -0.005 0.035 0.016 -0.009 -0.003 0.005 -0.014 0.016 0.014 -0.011 0.018 -0.019
    0.001 -0.000 0.036 -0.010 -0.011 0.043 -0.022 0.002 -0.026 0.004 0.009 0.016 -0.003 -0.039
    0.020 -0.027 -0.025 0.008 0.007 0.050 -0.068 -0.020 0.016 -0.022 0.006 -0.010 0.016 -0.010
    0.040 -0.007 -0.003 -0.019 0.026 -0.017 -0.013 -0.016 -0.046 -0.002 -0.018 -0.014 -0.029
    0.009 -0.032 -0.013 0.017 -0.022 -0.019 -0.013 0.012 0.027 0.060 0.038 -0.032 -0.023 -0.001
    0.054 -0.019 -0.000 0.003 -0.033 -0.024 -0.041 -0.016 -0.011 0.004 0.013 0.056 -0.029 0.040
    -0.018 -0.036 -0.006 0.043 0.022 -0.056 0.002 0.007 -0.001 -0.026 -0.014 0.022 -0.018 0.045
    -0.037 -0.033 0.014
