# Use with --config. Every key is optional, and docs/config.md lists them all.
threshold: 0.45       # stricter than the default: fewer names, and fewer wrong ones
search:
  size: 960           # finds smaller faces, more slowly
camera:
  width: 1920
  height: 1080
enroll:
  live_seconds: 8     # how long `enroll NAME 0` watches the camera
