"""Measure visits, MQTT and webhooks, for docs/home.md.

usage: home.py DATA [CHECK ...]

DATA is laid out as docs/accuracy.md says. It needs ffmpeg, mosquitto, mediamtx and ntfy, which
conda-forge has.
"""

import json
import socket
import statistics
import subprocess
import time
import urllib.request
from collections import Counter
from datetime import datetime
from pathlib import Path

from house import House, ffmpeg, free_port, lines_of, started, wait_for
from program import json_lines, run, run_checks

TELEVISION = (640, 360)


class Checks:
    def __init__(self, data: Path, tune: bool, scratch: Path) -> None:
        self.data, self.scratch = data, scratch
        self.house = House(data, scratch)
        self.subscribe = ["mosquitto_sub", "-h", "127.0.0.1", "-p", str(self.house.broker_port)]

    def check_office(self) -> None:
        visits = json_lines("run", self.house.office, "--visits", "-", *self.house.gallery)
        print(" ", [(line["event"], line["name"]) for line in visits])

    def check_latency(self) -> None:
        """From the moment at which the frame that earned the name came in."""
        house, heard = self.house, self.scratch / "heard.txt"
        listen = [*self.subscribe, "-t", "facetally/+/arrival", "-F", "%U %p"]
        with (
            house.broker(),
            house.cameras() as cameras,
            heard.open("w") as file,
            started(*listen, output=file),
            house.watching(cameras),
        ):
            time.sleep(75)
        named = [line for line in lines_of(house.events) if line["event"] == "identified"]
        delays = []
        for clock, arrival in (line.split(" ", 1) for line in heard.read_text().splitlines()):
            visit = json.loads(arrival)
            ages = (
                float(clock) - datetime.fromisoformat(line["at"]).timestamp()
                for line in named
                if (line["source"], line["name"]) == (visit["source"], visit["name"])
            )
            delays.append(max(age for age in ages if age < 4.5))
        late = sum(delay > 0.3 for delay in delays)
        print(
            f"  {len(delays)} arrivals: median {statistics.median(delays):.3f} s, most {max(delays):.3f} s, {late} over 0.3 s"
        )

    def check_zone(self) -> None:
        """Five minutes of a television and a photo of somebody enrolled. Two people slide in."""
        room, photo = self.scratch / "room.mp4", min((self.data / "lfw/enroll").glob("*/*.jpg"))
        friend, stranger = sorted((self.data / "video/grid").glob("*.mp*"))[:2]
        gallery = "--gallery", self.scratch / "room.db"
        run("enroll", "--from", self.data / "video/drama/enroll", *gallery)
        run("enroll", "Photo", photo, *gallery)
        run("enroll", "Friend", friend, "--end", 1, *gallery)
        layout = (
            "[0]fps=12,scale={}:{},pad=1280:800:color=gray[a];[a][1]overlay=900:60[b];"
            "[b][2]overlay=(t-100)*120-360:450[c];[c][3]overlay=(t-200)*120-360:450,"
            "noise=alls=8:allf=t"
        ).format(*TELEVISION)
        drama = self.data / "video/scenes/drama_720p.mp4"
        loop = "-stream_loop", -1, "-i"
        inputs = *loop, drama, "-i", photo, *loop, friend, *loop, stranger
        coding = "-t", 300, "-an", "-preset", "ultrafast", "-crf", 28
        ffmpeg(*inputs, "-filter_complex", layout, *coding, room)
        config, frames = self.scratch / "room.yaml", self.scratch / "frames.jsonl"
        config.write_text("sources: {room: {url: room.mp4, ignore: [[0, 0, 0.5, 0.45]]}}")
        visits = json_lines(
            "run", f"room={room}", "--config", config, "--visits", "-", "--frames", frames, *gallery
        )
        faces = [face for line in lines_of(frames) for face in line["faces"]]
        in_zone = sum(
            face["box"][0] < TELEVISION[0] and face["box"][1] < TELEVISION[1] - 30 for face in faces
        )
        print(
            f"  {in_zone} faces in the zone; the photo is named in {sum(face['name'] == 'Photo' for face in faces)} frames"
        )
        print(
            " ", [(line["name"], line["seconds"]) for line in visits if line["event"] == "departed"]
        )

    def retained(self) -> set[str]:
        command = [*self.subscribe, "-t", "#", "-F", "%r %t", "-W", "1"]
        lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        return {line[2:] for line in lines.splitlines() if line.startswith("1")}

    def check_outage(self) -> None:
        house = self.house

        def count(since: tuple[int, int] = (0, 0)) -> tuple[int, int]:
            return house.metric("frames_total") - since[0], house.metric(
                "frames_dropped_total"
            ) - since[1]

        with socket.create_server(("127.0.0.1", 0)) as silent, house.cameras() as cameras:
            hook = {"url": f"http://127.0.0.1:{silent.getsockname()[1]}/"}
            with house.watching(cameras, webhooks=[hook]):
                with house.broker():
                    time.sleep(10)
                    start = count()
                    time.sleep(60)
                    print("  with the broker: {} frames done, {} dropped".format(*count(start)))
                    before = self.retained()
                start = count()
                time.sleep(60)
                print("  without: {} frames done, {} dropped".format(*count(start)))
                with house.broker():
                    back = time.monotonic()
                    wait_for(lambda: self.retained() >= before)
                    print(
                        f"  all {len(before)} retained topics were back within {time.monotonic() - back:.0f} s"
                    )
                print(f"  the hook dropped {house.metric('webhook_dropped_total')} posts")

    def check_phone(self) -> None:
        """The manual's recipe, against ntfy's server."""
        address, house = f"127.0.0.1:{free_port()}", self.house
        server = [
            "ntfy",
            "serve",
            "--listen-http",
            address,
            "--base-url",
            f"http://{address}",
            "--log-level",
            "error",
        ]
        headers = {"Title": "{name} is at {source}", "Filename": "scene.jpg"}
        hook = {
            "url": f"http://{address}/door",
            "events": ["arrived", "corrected"],
            "body": "scene",
            "headers": headers,
        }
        with (
            started(
                *server,
                "--attachment-cache-dir",
                self.scratch / "ntfy",
                port=int(address.split(":")[1]),
            ),
            house.broker(),
            house.watching({"door": str(house.office)}, webhooks=[hook]),
        ):
            time.sleep(6)
            notes = [
                json.loads(line) for line in urllib.request.urlopen(f"{hook['url']}/json?poll=1")
            ]
        print(" ", dict(Counter((note["title"], note["attachment"]["type"]) for note in notes)))


if __name__ == "__main__":
    run_checks(Checks, __doc__)
