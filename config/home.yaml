# `facetally run --config home.yaml` runs all of this. docs/home.md explains it.
sources:
  door:
    url: "rtsp://viewer:${DOOR_PASSWORD}@192.0.2.10/stream"
    substream: "rtsp://viewer:${DOOR_PASSWORD}@192.0.2.10/small"
    ignore: [[0.7, 0, 0.3, 0.4]]   # x, y, width and height, in fractions of the picture
  hall:
    url: 0                         # the first webcam
    rotate: 90

server:
  listen: 8080

# Nothing is sent anywhere until you take away the # in front of these.
# mqtt:
#   url: mqtt://192.0.2.2:1883
#   username: facetally
#   password: "${MQTT_PASSWORD}"
# webhooks:
#   - url: http://192.0.2.2:8123/api/webhook/somebody-came
#     events: [arrived]
