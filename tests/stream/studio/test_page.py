import base64
import shlex

import cv2
import numpy as np
from playwright.sync_api import expect

from cbmp import Style
from tests.support import scenes
from tests.support.programs import cbmp, eventually, read_rgb, read_sound, track, write_sound

DROP = """([name, data]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(data), (c) => c.charCodeAt(0))], name));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""
LISTEN = """() => {
  window.played = [];
  const start = AudioBufferSourceNode.prototype.start;
  AudioBufferSourceNode.prototype.start = function (time) {
    played.push([time, this.buffer.duration, Math.max(...this.buffer.getChannelData(0))]);
    start.call(this, time);
  };
}"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_tab(page, name):
    page.locator("#tabs").get_by_text(name).click()


def drop(page, name, data):
    page.evaluate(DROP, [name, base64.b64encode(data).decode()])


def saved(page, button, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def shown(page):
    png = base64.b64decode(page.evaluate("document.querySelector('canvas').toDataURL()").partition(",")[2])
    return cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB).astype(float)


def is_the_camera(rgb):
    left, right = (np.median(half, (0, 1)) for half in np.array_split(rgb, 2, 1))
    return abs(left - (0x30, 0xA0, 0x40)).max() < 25 and abs(right - (0xC0, 0x40, 0x30)).max() < 25


def colourfulness(page):
    return np.ptp(shown(page), axis=2).mean()


def start_camera(page):
    page.context.grant_permissions(["camera", "microphone"])
    press(page, "oil")
    press(page, "Camera")
    eventually(lambda: is_the_camera(shown(page)), 60)


def test_camera_style_slider_and_what_is_kept(page, tmp_path):
    start_camera(page)
    assert shown(page)[20:-20, 20:120].std((0, 1)).min() > 1.5  # the scene is flat, so this is brushwork
    press(page, "sketch")
    eventually(lambda: colourfulness(page) < 60)
    press(page, "oil")
    eventually(lambda: colourfulness(page) > 100)
    page.locator("#plain").get_by_label("Colour").press("Home")
    eventually(lambda: colourfulness(page) < 20)

    open_tab(page, "Keep")
    expected = Style.named("oil").changed({"palette.saturation": 0})
    assert Style.from_toml(saved(page, "Save the style", tmp_path).read_text()) == expected
    assert np.ptp(read_rgb(saved(page, "Snapshot", tmp_path)), axis=2).mean() < 20
    expect(page.locator("#command")).to_contain_text("cbmp paint camera --style oil --set palette.saturation=0")


def test_a_dropped_sound_plays_and_is_recorded_and_looped(studio, page, tmp_path):
    start_camera(page)
    page.evaluate(LISTEN)
    name = "<img src=x onerror=alert(1)>.wav"
    drop(page, name, write_sound(tmp_path / "a.wav", scenes.tone(500, 2), 48000).read_bytes())
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    page.wait_for_function("() => played.length > 150")  # longer than the example
    times, lengths, peaks = np.array(page.evaluate("played"))[25:].T
    assert np.mean(abs(np.diff(times) - lengths[:-1]) < 1e-6) > 0.95
    np.testing.assert_allclose(np.median(peaks), 0.3, rtol=0.05)
    assert b"smpl" in saved(page, "Save a seamless loop", tmp_path).read_bytes()[-100:]

    open_tab(page, "Keep")
    press(page, "Record")
    page.wait_for_function("() => /00:0[2-9]/.test(record.textContent)")
    film = saved(page, "Stop and save", tmp_path)
    assert is_the_camera(read_rgb(film))
    sound = read_sound(film)[:, 0]
    assert abs(np.argmax(abs(np.fft.rfft(sound))) * 48000 / len(sound) - 500) < 5
    # Sound leads by 0.2 s, and a camera may stall for 0.5 s before its last picture stands in.
    assert abs(float(track(film, "video")["duration"]) - len(sound) / 48000) < 0.8

    open_tab(page, "Sound")
    press(page, f"Remove {name}")
    eventually(lambda: not studio.uploads())


def test_the_mix_is_saved_as_one_loop(page, tmp_path):
    for hertz in (300, 700):
        drop(page, f"{hertz}.wav", write_sound(tmp_path / "a.wav", scenes.tone(hertz, 2), 48000).read_bytes())
        expect(page.get_by_role("heading", name=f"{hertz}.wav")).to_be_visible()
    second = read_sound(saved(page, "Save the mix", tmp_path))[:48000, 0]
    for hertz in (300, 700):
        press(page, f"Remove {hertz}.wav")
    np.testing.assert_allclose(abs(np.fft.rfft(second))[[300, 700]] / 24000, 0.3, rtol=0.2)


def test_each_style_gets_a_thumbnail_and_a_file_is_one_of_them(studio, page):
    def colour_of(name):
        address = page.get_by_role("button", name=name).locator("img").get_attribute("src")
        jpeg = np.frombuffer(page.request.get(studio.base + address).body(), np.uint8)
        return np.ptp(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), axis=2).mean()

    expect(page.locator("#styles img[src^=thumbnail]")).to_have_count(len(Style.names()) + 1)
    assert colour_of("grey") < 0.3 * colour_of("oil")
    press(page, "grey")
    expect(page.locator("#command")).to_contain_text(f"--style {studio.home}/grey.toml -o")


def test_the_microphone_joins_the_mixer_and_leaves_with_its_tab(studio, page):
    page.context.grant_permissions(["microphone"])
    page.evaluate(LISTEN)
    open_tab(page, "Sound")
    press(page, "Microphone")
    page.wait_for_function("() => played.some(([, , peak]) => peak > 0.01)")
    page.reload()
    expect(page.locator("#no-sounds")).not_to_have_attribute("hidden", "")


def test_a_photograph_its_views_and_its_command(page, tmp_path):
    photograph = scenes.landscape(size=(320, 180))
    cv2.imwrite(tmp_path / "my photo.png", photograph[..., ::-1])
    press(page, "oil")
    drop(page, "my photo.png", (tmp_path / "my photo.png").read_bytes())
    eventually(lambda: (rgb := shown(page)).shape == photograph.shape and abs(rgb - photograph).mean() < 15)

    page.get_by_text("Compare").click()
    eventually(lambda: (error := abs(shown(page) - photograph))[:, :150].mean() < 0.6 * error[:, 170:].mean())
    page.locator("#views").get_by_text("Motion").click()
    eventually(lambda: shown(page).max() < 100)  # nothing moves
    page.locator("#views").get_by_text("Strokes").click()
    eventually(lambda: shown(page).max() > 150)

    assert cbmp(*shlex.split(page.locator("#command").text_content())[1:], cwd=tmp_path).returncode == 0
    open_tab(page, "Keep")
    assert np.array_equal(read_rgb(tmp_path / "painted.png"), read_rgb(saved(page, "Snapshot", tmp_path)))
    open_tab(page, "Picture")

    press(page, "Evolve a still")
    expect(page.locator("#readout")).to_contain_text("Generation")
    press(page, "Demo")


def test_a_bad_file_and_a_refused_camera_say_what_to_do(studio, page):
    drop(page, "notes.txt", b"not media")
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: is not media")
    assert not studio.uploads()
    press(page, "Camera")
    expect(page.get_by_role("alert")).to_contain_text("Allow it")


def test_pages_come_back_after_a_restart(studio, page):
    start_camera(page)
    link, show = studio.link, page.context.new_page()
    show.goto(studio.base + "show.html")
    eventually(lambda: is_the_camera(shown(show)))
    studio.stop()
    expect(page.get_by_role("alert")).to_contain_text("Start it again")
    expect(show.get_by_role("status")).to_be_visible()
    assert not list((studio.home / "tmp").iterdir())
    studio.start()
    assert studio.link == link
    expect(show.get_by_role("status")).to_be_hidden()
    expect(page.get_by_role("button", name="Camera", exact=True)).to_have_attribute("aria-pressed", "true")
