#include <doctest/doctest.h>

#include "util/pool.h"
#include "util/sha256.h"
#include "util/text.h"
#include "util/time.h"
#include "util/url.h"

namespace facetally {

TEST_CASE("SHA-256 matches the standard's example") {
  CHECK(Sha256("abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

TEST_CASE("a pool with no limit given still lends") {
  Pool<int> pool([] { return 7; }, 0);
  CHECK(*pool.Borrow() == 7);
}

TEST_CASE("a line of the log loses the secrets of every URL in it") {
  CHECK(WithoutUrlSecrets("Opening 'http://a:b@cam/x.ts?token=c' and rtsp://u:p@door/live now") ==
        "Opening 'http://cam/x.ts and rtsp://door/live now");
}

TEST_CASE("text for people") {
  CHECK(Timecode(59.96) == "1:00.0");
  CHECK(Timecode(3727.4) == "1:02:07.4");
  CHECK(Count(2, "person", "people") == "2 people");
  CHECK(UtcText(ClockTime(std::chrono::milliseconds(86'400'042))) == "1970-01-02T00:00:00.042Z");
  CHECK(Printable("a\033[2J\nZoë") == "a?[2J?Zoë");
}

TEST_CASE("a URL is mended only where its password needs it") {
  CHECK(MendedUrl("RTSP://admin:a#b/c?d@cam/Live") == "rtsp://admin:a%23b%2Fc%3Fd@cam/Live");
  CHECK(MendedUrl("rtsp://admin:123/x@10.0.0.1:554") == "rtsp://admin:123%2Fx@10.0.0.1:554");
  CHECK(MendedUrl("rtsp://admin:123456/x@cam/live") == "rtsp://admin:123456%2Fx@cam/live");
  CHECK(MendedUrl("rtsp://admin:#1@cam") == "rtsp://admin:%231@cam");
  CHECK(MendedUrl("rtsp://1234:5678/x@door.local/a") == "rtsp://1234:5678%2Fx@door.local/a");
  CHECK(MendedUrl("http://admin:12?a@b@cam.local:81") == "http://admin:12%3Fa@b@cam.local:81");
  for (const char* url : {"http://nas:8080/a@2x.mp4", "rtsp://10.0.0.1:554/a?mail=b@c.org",
                          "http://a:b@[::1]:80/c", "http://nas/a:b@10.0.0.1/"})
    CHECK(MendedUrl(url) == url);
}

}  // namespace facetally
