# The DELM paper's own detector and features. Nothing to download.
name: classic
detector:
  type: viola-jones
  licence: Intel License Agreement for OpenCV (BSD-style)
features:
  type: lbp
  size: 64
  licence: MIT (part of facetally)
distances:
  threshold: 0.15
  tightening: 0.02
  vote_margin: 0.05
  same_person: 0.6 # LBP cannot tell people apart across photos, so the user's word is taken
  duplicate: 0.01
