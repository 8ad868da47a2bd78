import gc
import struct
import tempfile
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest
from PIL import Image

from jointmc.core.errors import UserError
from jointmc.formats import movie as movie_module
from jointmc.formats.label_maps import read_label_map, write_label_map
from jointmc.formats.video import open_video, select_frames, video_of_arrays
from tests.scenes import texture


def brightness(video):
    return [round(frame.mean() / 10) for frame in video.frames()]


def images(folder, names, dtype=np.uint8, gain=1):
    folder.mkdir(exist_ok=True)
    for number, name in enumerate(names, 1):
        (folder / name).write_bytes(cv2.imencode(".png", np.full((9, 7), 10 * number * gain, dtype))[1])
    return folder


def movie(path, frames, times=None):
    with av.open(path, "w", options={"movflags": "+faststart"} if path.suffix == ".mp4" else {}) as container:
        height, width = frames[0].shape[:2]
        stream = container.add_stream("libx264", 25, {"crf": "5", "g": "5"}, width=width, height=height)
        stream.codec_context.time_base = Fraction(1, 100)
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
            frame.pts, frame.time_base = times[number] if times else 4 * number, Fraction(1, 100)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


RAMP = [np.full((32, 48, 3), 10 * number, np.uint8) for number in range(2, 22)]


def test_images_come_in_natural_order_without_hidden_files(tmp_path):
    folder = images(tmp_path / "été 1", ["img1.PNG", "img2.png", "Img10.png", "._img3.png", "notes.txt"])
    assert brightness(open_video(folder, 25)) == [1, 2, 3]


def test_sixteen_bit_frames_keep_their_contrast(tmp_path):
    assert brightness(open_video(images(tmp_path, ["1.png", "2.png"], np.uint16, 257 * 10), 25)) == [10, 20]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"junk", r"Frame 2: .*2\.png is damaged"), (cv2.imencode(".png", RAMP[0])[1], r"Frame 2, .*2\.png, is 48x32")],
)
def test_a_bad_frame_is_named(tmp_path, content, message):
    (images(tmp_path, ["1.png", "2.png", "3.png"]) / "2.png").write_bytes(content)
    with pytest.raises(UserError, match=message):
        brightness(open_video(tmp_path, 25))


def test_a_single_frame_is_refused(tmp_path):
    with pytest.raises(UserError, match="only frame 1"):
        open_video(images(tmp_path, ["1.png"]), 25)


def test_a_varying_frame_rate_gives_every_frame_once_and_ranges_are_exact(tmp_path):
    video = open_video(movie(tmp_path / "a.mp4", RAMP, [n * n + n for n in range(20)]), 25)
    assert brightness(video) == list(range(2, 22))
    assert brightness(select_frames(video, 7, 17, 3)) == [9, 12, 15, 18]


OPEN_GOP = ("libx264", {"x264-params": "open-gop=1:keyint=20:bframes=3:b-adapt=0:scenecut=0"})
HEVC = ("libx265", {"x265-params": "keyint=20:bframes=3:b-adapt=0:scenecut=0:log-level=none", "preset": "ultrafast"})
PANORAMA = texture(400, 400, 0)


def pan(path, codec=OPEN_GOP, length=70, audio=None):
    """A pan at 30 frames a second. The audio lasts longer."""
    with av.open(path, "w", options={"movflags": "+faststart"} if path.suffix == ".mp4" else {}) as container:
        stream = container.add_stream(codec[0], 30, codec[1], width=64, height=48, pix_fmt="yuv420p")
        sound = audio and container.add_stream(audio, 44100, bit_rate=64000)
        for left in range(length):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(PANORAMA[:48, left : left + 64].copy(), "bgr24")))
        container.mux(stream.encode())
        if sound:
            silence = av.AudioFrame.from_ndarray(np.zeros((2, 4 * 44100), np.float32), "fltp", "stereo")
            silence.sample_rate, silence.pts = 44100, 0
            container.mux(sound.encode(silence) + sound.encode())
    return path


def copy_from_second_key(source, target, hidden_seconds=0):
    with av.open(source) as whole, av.open(target, "w") as cut:
        stream = cut.add_stream_from_template(whole.streams.video[0])
        packets = [packet for packet in whole.demux(video=0) if packet.size]
        key = [number for number, packet in enumerate(packets) if packet.is_keyframe][1]
        shift = int(hidden_seconds / packets[0].time_base)
        for packet in packets[key:]:
            packet.pts, packet.dts, packet.stream = packet.pts - shift, packet.dts - shift, stream
            cut.mux(packet)
    return target


def assert_as_ffmpeg_decodes(path, length):
    with av.open(path) as container:
        expected = np.array([frame.to_ndarray(format="bgr24") for frame in container.decode(video=0)])
    video = open_video(path, 7)
    assert len(video) == len(expected) == length
    assert np.array_equal(list(video.frames()), expected)
    for start in range(length - 14, length - 2, 2):
        assert np.array_equal(list(video.read(range(start, length, 3))), expected[start::3])
    return video


@pytest.fixture(params=["short", "long"])
def any_length(request, monkeypatch):
    """Only the beginning of a long video is decoded on opening."""
    if request.param == "long":
        monkeypatch.setattr(movie_module, "_MOST_TRIAL_PACKETS", 24)


@pytest.mark.usefixtures("any_length")
@pytest.mark.parametrize(
    ("suffix", "codec", "audio"),
    [
        *[(suffix, OPEN_GOP, None) for suffix in (".avi", ".h264", ".mts", ".flv", ".3gp")],
        (".mkv", OPEN_GOP, "aac"),
        (".mp4", ("libx264", {"x264-params": "intra-refresh=1:keyint=20"}), None),
        (".ts", ("libx264", {"x264-params": "interlaced=1:keyint=20"}), None),
        (".mpg", ("mpeg2video", {"bf": "2"}), None),
        (".wmv", ("wmv2", {}), "wmav2"),
    ],
)
def test_frames_and_ranges_are_those_of_a_full_decode(tmp_path, suffix, codec, audio):
    video = assert_as_ffmpeg_decodes(pan(tmp_path / f"a{suffix}", codec, audio=audio), 70)
    assert video.fps == pytest.approx(30, abs=0.1)


@pytest.mark.usefixtures("any_length")
@pytest.mark.parametrize("codec", [OPEN_GOP, HEVC])
@pytest.mark.parametrize(("suffix", "hidden_seconds", "length"), [(".mkv", 0, 70), (".mp4", 1, 60)])
def test_a_video_cut_without_encoding_is_read(tmp_path, codec, suffix, hidden_seconds, length):
    whole = pan(tmp_path / "whole.mp4", codec, 90)
    assert_as_ffmpeg_decodes(copy_from_second_key(whole, tmp_path / f"cut{suffix}", hidden_seconds), length)


@pytest.mark.usefixtures("any_length")
def test_joined_recordings_keep_their_frames_and_rate(tmp_path):
    path = pan(tmp_path / "a.ts", length=30)
    path.write_bytes(path.read_bytes() * 2)
    assert assert_as_ffmpeg_decodes(path, 60).fps == 30


def test_a_wrong_duration_in_the_header_does_not_matter(tmp_path):
    data = (path := pan(tmp_path / "a.mkv")).read_bytes()
    start = data.index(b"\x44\x89\x88") + 3
    path.write_bytes(data[:start] + struct.pack(">d", 60_000) + data[start + 8 :])
    assert_as_ffmpeg_decodes(path, 70)


def test_a_long_video_is_opened_and_entered_without_decoding_all_of_it(tmp_path, monkeypatch):
    decoded, decode = [], movie_module._decoded
    monkeypatch.setattr(movie_module, "_MOST_TRIAL_PACKETS", 24)
    monkeypatch.setattr(movie_module, "_decoded", lambda *given: (decoded.append(1) or p for p in decode(*given)))
    video = open_video(pan(tmp_path / "a.mp4", length=300), 25)
    assert (len(video), len(list(video.read(range(290, 300))))) == (300, 10)
    assert len(decoded) < 100


@pytest.mark.parametrize("share", [0.6, 0.95])
@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi", ".flv", ".wmv", ".ts"])
def test_a_truncated_video_is_refused(tmp_path, suffix, share):
    path = pan(tmp_path / f"a{suffix}", ("wmv2", {}) if suffix == ".wmv" else OPEN_GOP, 200)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share) | 1])
    with pytest.raises(UserError, match=rf"a\{suffix} is cut short .* frame \d+"):
        open_video(path, 25)


def with_display_matrix(path, a, b, c, d):
    data = path.read_bytes()
    start = data.index(b"tkhd") + 44
    matrix = struct.pack(">9i", a << 16, b << 16, 0, c << 16, d << 16, 0, 0, 0, 1 << 30)
    path.write_bytes(data[:start] + matrix + data[start + len(matrix) :])
    return path


@pytest.mark.parametrize(
    ("matrix", "shape", "corner"),
    [
        ((0, 0, 0, 0), (32, 48), (0, 0)),
        ((1, 0, 0, 1), (32, 48), (0, 0)),
        ((-1, 0, 0, 1), (32, 48), (0, -1)),
        ((1, 0, 0, -1), (32, 48), (-1, 0)),
        ((-1, 0, 0, -1), (32, 48), (-1, -1)),
        ((0, 1, 1, 0), (48, 32), (0, 0)),
        ((0, 1, -1, 0), (48, 32), (0, -1)),
        ((0, -1, 1, 0), (48, 32), (-1, 0)),
        ((0, -1, -1, 0), (48, 32), (-1, -1)),
    ],
)
def test_frames_are_turned_and_mirrored_as_in_a_player(tmp_path, matrix, shape, corner):
    stored = RAMP[0].copy()
    stored[:10, :10] = 250
    frame = next(open_video(with_display_matrix(movie(tmp_path / "a.mp4", [stored] * 3), *matrix), 25).frames())
    assert frame.shape[:2] == shape
    assert frame[corner].min() > 200


@pytest.mark.parametrize(("matrix", "size", "aspect"), [((1, 0, 0, 1), (64, 48), 2), ((0, 1, -1, 0), (48, 64), 0.5)])
def test_wide_pixels_keep_the_stored_grid(tmp_path, matrix, size, aspect):
    path = pan(tmp_path / "a.mp4", ("libx264", {"x264-params": "sar=2/1"}), 3)
    video = open_video(with_display_matrix(path, *matrix), 25)
    assert ((video.width, video.height), video.pixel_aspect) == (size, aspect)


@pytest.mark.parametrize("white", [1023, 4095, 65535])
def test_a_sixteen_bit_grey_video_is_scaled_by_the_depth_that_it_uses(tmp_path, white):
    with av.open(tmp_path / "a.mkv", "w") as container:
        stream = container.add_stream("ffv1", 25, width=48, height=32, pix_fmt="gray16le")
        for grey in (10, 100, 200):
            pixels = np.full((32, 48), grey / 255 * white).astype(np.uint16)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "gray16le")))
        container.mux(stream.encode())
    assert brightness(open_video(tmp_path / "a.mkv", 25)) == [1, 10, 20]


@pytest.mark.parametrize(
    "stems",
    [
        "1.05 1.15 1.4 1.5",
        "0.0 0.25 0.5 0.75 1",
        "t1700000000.05 t1700000000.1 t1700000000.133",
        "12.30.59.04 12.30.59.12 12.30.59.2 12.31.00.0",
        "1.8 1.9 1.10 1.11 2.1",
        "v1.2_frame9 v1.2_frame10 v1.10_frame1",
        "t-10 t-2 t0 t1",
        "-1.5 -0.5 0.5",
        "img-1 img-2 img-10",
        "clip_-009 clip_-010",
        "2023-12-31_2 2023-12-31_10 2024-01-01_1",
        "30.12.2023 31.12.2023 01.01.2024",
        "12-31-2023_9 01-01-2024_1",
    ],
)
def test_images_come_in_the_order_of_their_times(tmp_path, stems):
    names = [f"{stem}.png" for stem in stems.split()]
    video = open_video(images(tmp_path, names), 25)
    assert (list(video.frame_names), brightness(video)) == (names, list(range(1, len(names) + 1)))


@pytest.mark.parametrize("stems", ["1.15 1.4 1.5", "t_-2 t_-1", "01-02-2024 02-01-2024", "11.59AM 1.00PM"])
def test_names_that_allow_two_orders_are_refused(tmp_path, stems):
    with pytest.raises(UserError, match="Rename the frames with a plain counter"):
        open_video(images(tmp_path, [f"{stem}.png" for stem in stems.split()]), 25)


def stack(path, greys):
    cv2.imwritemulti(str(path), [np.full((9, 7), 10 * grey, np.uint8) for grey in greys])
    return path


def test_every_page_of_a_tiff_is_a_frame(tmp_path):
    alone = open_video(stack(tmp_path / "b.TIF", range(7, 13)), 25)
    assert (brightness(alone), alone.frame_names) == (list(range(7, 13)), ())
    both = open_video(stack(tmp_path / "a.tiff", range(1, 7)).parent, 25)
    assert brightness(both) == list(range(1, 13))
    assert both.frame_names[5:7] == ("a_6.tiff", "b_1.TIF")


def test_floating_point_pages_are_read(tmp_path):
    cv2.imwritemulti(str(tmp_path / "a.tif"), [np.full((9, 7), grey / 255, np.float32) for grey in (10, 200)])
    assert brightness(open_video(tmp_path / "a.tif", 25)) == [1, 20]


def test_a_preview_in_a_tiff_is_no_frame(tmp_path):
    for number in (1, 2):
        preview = Image.new("L", (3, 4))
        preview.encoderinfo = {"tiffinfo": {254: 1}}
        Image.new("L", (7, 9), 10 * number).save(tmp_path / f"{number}.tif", save_all=True, append_images=[preview])
    video = open_video(tmp_path, 25)
    assert (brightness(video), video.frame_names) == ([1, 2], ("1.tif", "2.tif"))


def test_a_truncated_tiff_is_refused(tmp_path):
    path = stack(tmp_path / "a.tif", range(6))
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3 - 20])
    with pytest.raises(UserError, match=r"a\.tif is cut short or damaged at page \d"):
        open_video(path, 25)


def test_a_generator_is_read_once_and_leaves_no_files(tmp_path, monkeypatch):
    def camera():
        buffer = np.empty_like(RAMP[0])
        for frame in RAMP:
            buffer[:] = frame
            yield buffer

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    video = video_of_arrays(camera(), 25)
    assert brightness(video) == brightness(video) == list(range(2, 22))
    assert video.identity == video_of_arrays(RAMP, 25).identity
    del video
    gc.collect()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("largest", [255, 256, 60000])
def test_label_maps_come_back(tmp_path, largest):
    write_label_map(tmp_path / "m.png", np.array([[0, largest]], np.uint16))
    assert read_label_map(tmp_path / "m.png").tolist() == [[0, largest]]
