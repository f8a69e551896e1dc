import io
from fractions import Fraction

import av
import pytest

from edgemcp.errors import EdgeError
from edgemcp.media.jobs.remux import remux

SECONDS = 10


def export(video="libx264", audio=None, **options):
    with av.open(file := io.BytesIO(), "w", format="matroska") as container:
        layout = "yuvj420p" if video == "mjpeg" else "yuv420p"
        pictures = container.add_stream(video, rate=5, width=64, height=64, pix_fmt=layout, options=options)
        sound = audio and container.add_stream(audio, rate=8000, layout="mono")
        for number in range(SECONDS * 5):
            frame = av.VideoFrame.from_bytes(bytes([number * 5]) * 64 * 64 * 4, 64, 64)
            frame.pts = number
            container.mux(pictures.encode(frame))
            if sound:
                samples = av.AudioFrame("s16", "mono", 1600)
                samples.planes[0].update(bytes(samples.planes[0].buffer_size))
                samples.rate, samples.pts, samples.time_base = 8000, number * 1600, Fraction(1, 8000)
                container.mux(sound.encode(samples))
        for stream in filter(None, (pictures, sound)):
            container.mux(stream.encode())
    return file.getvalue()


def remuxed(content, seconds=SECONDS):
    (facts, _), *pieces = remux(io.BytesIO(content), seconds=seconds)
    return facts["content_type"], b"".join(piece for _, piece in pieces)


def packets(content):
    with av.open(io.BytesIO(content)) as container:
        return sorted((each.stream.type, bytes(each)) for each in container.demux() if each.size)


@pytest.mark.parametrize(
    ("video", "audio", "options"),
    [
        ("libx264", None, {"bf": "0"}),
        ("libx264", "aac", {"x264-params": "bframes=3:b-adapt=0"}),
        ("libx265", "libopus", {}),
    ],
)
def test_video_and_sound_are_copied_into_fragmented_mp4(video, audio, options):
    kind, clip = remuxed(original := export(video, audio, **options))
    assert kind == "video/mp4" and clip.count(b"moof") >= SECONDS - 1 and b"hev1" not in clip
    assert packets(clip) == packets(original)
    with av.open(io.BytesIO(clip)) as container:
        times = [frame.time for frame in container.decode(video=0)]
    assert [time - times[0] for time in times] == pytest.approx([n / 5 for n in range(SECONDS * 5)], abs=0.002)


@pytest.mark.parametrize(("video", "audio"), [("libx264", "pcm_s16le"), ("mjpeg", None)])
def test_what_browsers_cannot_play_in_mp4_stays_the_cameras_own_file(video, audio):
    assert remuxed(original := export(video, audio)) == ("video/x-matroska", original)


@pytest.mark.parametrize("video", ["libx264", "mjpeg"])
def test_an_export_that_ends_early_is_an_error(video):
    whole = export(video)
    with pytest.raises(EdgeError, match=r"ends after \d of its 10 s"):
        remuxed(whole[: len(whole) * 6 // 10])


def test_an_export_that_is_no_video_is_an_error():
    with pytest.raises(EdgeError, match="damaged"):
        remuxed(b"\x1a\x45\xdf\xa3" + bytes(range(256)) * 20)
