"""The scene in the forms that real videos take gives the same names, boxes and times."""

import struct
import subprocess
from collections import defaultdict

import pytest
from harness import ffmpeg, overlap

H264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", 20]
HEVC = ["-c:v", "libx265", "-preset", "ultrafast", "-crf", 22, "-x265-params", "log-level=none"]
VP9 = ["-c:v", "libvpx-vp9", "-deadline", "realtime", "-cpu-used", 8, "-b:v", "3M"]
AV1 = ["-c:v", "libaom-av1", "-usage", "realtime", "-cpu-used", 8, "-b:v", "3M"]
MJPEG = ["-c:v", "mjpeg", "-q:v", 4]
FRAMES, STEP_S = 30, 0.04


def encoded(*args):
    return lambda scene, output: ffmpeg("-i", scene, *args, output)


def filtered(filters, *args):
    return encoded("-vf", filters, *(args or H264))


def turned(filters, a, b, c, d):
    """Stored as the filters leave it, with the display matrix that a phone would write."""

    def make(scene, output):
        data = bytearray(filtered(filters)(scene, output).read_bytes())
        matrix = [value << 16 for value in (a, b, 0, c, d, 0, 0, 0)] + [1 << 30]
        struct.pack_into(">9i", data, data.rindex(b"tkhd") + 44, *matrix)
        output.write_bytes(data)

    return make


def hdr(transfer, signal):
    """BT.2100 with white at 203 nits. `signal` makes a pixel value of L, the share of white."""

    def each_colour(expression):
        return "lutrgb=" + ":".join(f"{colour}='{expression}'" for colour in "rgb")

    to_bt2020 = "0.6274:0.3293:0.0433:0:0.0691:0.9195:0.0114:0:0.0164:0.0880:0.8956:0"
    filters = [
        "format=rgb48",
        each_colour("65535*pow(val/65535,2.4)"),
        f"colorchannelmixer={to_bt2020}",
        each_colour(f"65535*({signal})".replace("L", "(val/65535)")),
        "scale=out_color_matrix=bt2020:out_range=tv,format=yuv420p10le",
        f"setparams=color_primaries=bt2020:colorspace=bt2020nc:color_trc={transfer}",
    ]
    tags = ["-color_primaries", "bt2020", "-colorspace", "bt2020nc", "-color_trc", transfer]
    return filtered(",".join(filters), *HEVC, *tags)


def joined(second_half):
    """Two recordings, end to end."""

    def make(scene, output):
        parts = ["trim=end_frame=15", f"trim=start_frame=15,setpts=PTS-STARTPTS,{second_half}"]
        output.write_bytes(b"".join(filtered(p)(scene, output).read_bytes() for p in parts))

    return make


def piped(scene, output):
    with output.open("wb") as pipe:
        command = ["ffmpeg", "-v", "error", "-i", scene, *VP9, "-f", "webm", "-"]
        subprocess.run(list(map(str, command)), check=True, stdin=subprocess.DEVNULL, stdout=pipe)


PQ_POWER = "pow(0.0203*L,0.1593)"
HLG_SCENE = "pow(0.203*L,1/1.2)"
FORMS = {
    "turned-90.mp4": turned("transpose=cclock", 0, 1, -1, 0),
    "turned-180.mp4": turned("hflip,vflip", -1, 0, 0, -1),
    "turned-270.mov": turned("transpose=clock", 0, -1, 1, 0),
    "mirrored.mp4": turned("hflip", -1, 0, 0, 1),
    "flipped.mp4": turned("vflip", 1, 0, 0, -1),
    "transposed.mp4": turned("transpose=cclock_flip", 0, 1, 1, 0),
    "transversed.mp4": turned("transpose=clock_flip", 0, -1, -1, 0),
    "wide-pixels.mp4": filtered("scale=600:360,setsar=2"),
    "narrow-pixels.mkv": filtered("scale=1600:360,setsar=3/4"),
    "interlaced.ts": filtered("fps=50,interlace", *H264, "-flags", "+ildct+ilme"),
    "interlaced.mpg": filtered(
        "fps=50,interlace=bff", "-c:v", "mpeg2video", "-q:v", 3, "-flags", "+ildct+ilme"
    ),
    "hdr-pq.mp4": hdr(
        "smpte2084", f"pow((0.8359+18.8516*{PQ_POWER})/(1+18.6875*{PQ_POWER}),78.84)"
    ),
    "hdr-hlg.mov": hdr(
        "arib-std-b67",
        f"if(lt({HLG_SCENE},1/12),sqrt(3*{HLG_SCENE}),0.17883*log(12*{HLG_SCENE}-0.28467)+0.55991)",
    ),
    "ten-bit.mkv": filtered("format=yuv422p10le"),
    "full-range.mp4": filtered("scale=out_range=pc,format=yuvj420p"),
    "full-range-ten-bit.mkv": filtered(
        "scale=out_range=pc,format=yuv420p10le", *HEVC, "-color_range", "pc"
    ),
    "bt709.mp4": filtered("scale=out_color_matrix=bt709", *H264, "-colorspace", "bt709"),
    "grey-night.mp4": filtered("hue=s=0,lutyuv=y=val*0.6,noise=c0s=8:c0f=t"),
    "grey.mkv": filtered("format=gray", "-c:v", "ffv1"),
    "rgb.mkv": filtered("format=bgr0", "-c:v", "ffv1"),
    "odd-size.webm": filtered("scale=1199:359,setsar=1", *VP9),
    "odd-size-444.mp4": filtered("format=yuv444p,scale=1201:361,setsar=1"),
    "late-start.ts": encoded(*H264, "-output_ts_offset", 5000),
    "late-start.mkv": encoded(*H264, "-output_ts_offset", 70),
    "wrapping-clock.ts": encoded(*H264, "-output_ts_offset", 2**33 / 90000 - 2),
    "restarting-clock.ts": joined("null"),
    "format-change.ts": joined("format=yuv444p10le"),
    "piped.webm": piped,
    "fragmented.mp4": encoded(*H264, "-movflags", "frag_keyframe+empty_moov"),
    "h264.mov": encoded(*H264),
    "h264.mkv": encoded(*H264),
    "h264.avi": encoded(*H264),
    "h264.ts": encoded(*H264),
    "raw.h264": encoded(*H264),
    "hevc.mp4": encoded(*HEVC),
    "hevc.ts": encoded(*HEVC),
    "vp9.webm": encoded(*VP9),
    "av1.mp4": encoded(*AV1),
    "av1.webm": encoded(*AV1),
    "raw.mjpeg": encoded(*MJPEG),
    "mjpeg.avi": encoded(*MJPEG),
    "mjpeg-422.mov": encoded(*MJPEG, "-pix_fmt", "yuvj422p"),
}
UNEVEN = "settb=1/1000,setpts='N*N*3+N*20'"
OTHER_FORMS = {
    "variable-rate.mkv": filtered(
        UNEVEN, *H264, "-fps_mode", "passthrough", "-enc_time_base", "1/1000"
    ),
    "size-change.ts": joined("scale=800:240"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory, scene):
    folder = tmp_path_factory.mktemp("forms")
    for name, make in (FORMS | OTHER_FORMS).items():
        make(scene, folder / name)
    return folder


@pytest.fixture(scope="module")
def frames(reader, folder, scene):
    """The lines of --frames, by file name."""
    by_name = defaultdict(list)
    for line in reader.json("run", scene, *folder.iterdir(), "--frames", "-"):
        by_name[line["source"].rpartition("/")[2]].append(line)
    return by_name


def assert_same_people(frame, original, scale=1):
    found, wanted = (sorted(f["faces"], key=lambda face: face["box"]) for f in (frame, original))
    assert [face["name"] for face in found] == ["Actor", None, "Presenter"]
    for face, other in zip(found, wanted, strict=True):
        assert overlap([value * scale for value in face["box"]], other["box"]) > 0.7


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.debian
def test_same_names_boxes_and_times(frames, name):
    times = [line["time"] for line in frames[name]]
    assert times == pytest.approx([i * STEP_S for i in range(FRAMES)], abs=0.002)
    assert_same_people(frames[name][-1], frames["scene.mp4"][-1])


@pytest.mark.debian
def test_a_variable_rate_keeps_its_true_times(frames):
    lines = frames["variable-rate.mkv"]
    assert [line["time"] for line in lines] == [(3 * n + 20) * n / 1000 for n in range(FRAMES)]
    assert_same_people(lines[-1], frames["scene.mp4"][-1])


def test_boxes_follow_a_change_of_size(frames, reader, folder):
    assert_same_people(frames["size-change.ts"][14], frames["scene.mp4"][14])
    assert_same_people(frames["size-change.ts"][-1], frames["scene.mp4"][-1], scale=1.5)
    tracks = reader.json("identify", folder / "size-change.ts")[0]["faces"]
    assert {track["name"] for track in tracks} == {"Actor", None, "Presenter"}
    assert min(track["box"][2] for track in tracks) > 40


def test_no_form_is_taken_for_damage(reader, folder):
    assert "warning" not in reader.run("identify", folder).stderr


@pytest.mark.parametrize(
    "name", ["hdr-pq.mp4", "hdr-hlg.mov", "full-range.mp4", "full-range-ten-bit.mkv", "rgb.mkv"]
)
def test_colours_come_out_as_in_the_original(user, folder, scene, name):
    def colours(video):
        user.run("run", video, "--output", "out.mp4")
        raw = ["-vf", "scale=12:4:flags=area", "-frames:v", 1, "-pix_fmt", "rgb24"]
        return ffmpeg("-i", user.home / "out.mp4", *raw, user.home / "out.rgb").read_bytes()

    errors = [abs(a - b) for a, b in zip(colours(folder / name), colours(scene), strict=True)]
    assert sum(errors) / len(errors) < (20 if "hdr" in name else 2)


@pytest.mark.parametrize("name", ["piped.webm", "h264.ts", "raw.h264", "fragmented.mp4"])
@pytest.mark.debian
def test_a_pipe_on_standard_input(reader, frames, folder, name):
    with subprocess.Popen(["cat", folder / name], stdout=subprocess.PIPE) as cat:
        lines = reader.json("run", "-", "--frames", "-", stdin=cat.stdout)
    assert len(lines) == FRAMES
    assert_same_people(lines[-1], frames["scene.mp4"][-1])


def test_an_mp4_with_its_index_last_works_redirected_and_is_explained_in_a_pipe(reader, folder):
    with (folder / "h264.mov").open("rb") as file:
        assert len(reader.json("run", "-", "--frames", "-", stdin=file)) == FRAMES
    with subprocess.Popen(["cat", folder / "mjpeg-422.mov"], stdout=subprocess.PIPE) as cat:
        assert "a pipe cannot reach" in reader.run("run", "-", stdin=cat.stdout, status=1).stderr
