# `models calibrate` fitted the lengths and the distances.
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
  mean: 0
  std: 1
  unreadable_length: 6.240
  clear_length: 12.368
liveness:
  type: minifasnet
  file: minifasnet_v2.onnx
  hub: garciafido/minifasnet-v2-anti-spoofing-onnx
  revision: d29c87568ca9b5662da803b10f217c4db20b142b
  sha256: d7b3cd9ba8a7ceb13baa8c4720902e27ca3112eff52f926c08804af6b6eecc7b
  licence: Apache-2.0
distances:
  threshold: 0.554
  tightening: 0.064
  per_tenfold: 0.154
  vote_margin: 0.130
  same_person: 0.702
  duplicate: 0.026
  quality_weight: 0.278
  poor_pair_weight: 0.000
  crowding_weight: 1.914
  few_people_weight: 0.038
  mean_face: >
    -0.0231 -0.0034 0.0315 -0.0128 0.0170 0.0192 0.0085 -0.0000 -0.0241 0.0232 0.0135 0.0336
    0.0038 -0.0122 -0.0036 -0.0015 -0.0307 -0.0116 -0.0181 -0.0159 0.0079 0.0088 -0.0052 -0.0120
    -0.0050 0.0047 -0.0098 -0.0237 -0.0122 -0.0007 0.0064 0.0221 0.0062 0.0251 0.0009 0.0222
    -0.0139 0.0191 0.0086 -0.0024 0.0124 -0.0145 0.0076 0.0116 -0.0032 -0.0111 -0.0148 -0.0087
    0.0032 0.0396 -0.0151 -0.0102 -0.0120 -0.0014 0.0175 -0.0267 0.0087 -0.0334 0.0034 -0.0105
    -0.0081 0.0023 -0.0160 0.0001 0.0031 -0.0069 -0.0098 -0.0048 0.0106 -0.0078 0.0156 -0.0015
    0.0151 -0.0035 0.0175 -0.0163 -0.0124 0.0024 -0.0295 0.0020 0.0010 0.0289 -0.0111 0.0118
    0.0058 -0.0149 -0.0082 0.0081 -0.0170 0.0013 0.0013 0.0170 0.0250 0.0233 0.0018 0.0004
    0.0099 0.0236 0.0004 -0.0081 -0.0044 -0.0185 -0.0272 -0.0274 0.0088 -0.0094 -0.0036 0.0052
    0.0416 -0.0169 0.0262 -0.0076 -0.0190 0.0122 0.0261 0.0267 -0.0149 0.0041 0.0053 -0.0006
    -0.0198 0.0049 0.0172 -0.0163 0.0019 -0.0027 0.0035 -0.0011
