"""The manual says what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import cv2
import pytest
from markdown_it import MarkdownIt

import cbmp
import operators
import stream
from stream.cli.parser import parser_for
from tests.support import scenes

ROOT = Path(__file__).parents[1]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
each_page = pytest.mark.parametrize("page", PAGES.values(), ids=list(PAGES))


def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in [block, *(block.children or [])]]


def fenced(*languages):
    return [
        pytest.param(token.content, id=f"{name}:{token.map[0] + 1}")
        for name, page in PAGES.items()
        for token in tokens(page)
        if token.type == "fence" and token.info in languages
    ]


def test_the_settings_page_says_what_is_declared(capsys):
    runpy.run_path(str(ROOT / "docs/settings.py"))
    page = PAGES["settings.md"].read_text("utf-8")
    assert capsys.readouterr().out == page, "run: python docs/settings.py > docs/settings.md"


@each_page
def test_links_lead_somewhere(page):
    for target in filter(None, (token.attrs.get("href") or token.attrs.get("src") for token in tokens(page))):
        if "://" not in target:
            name, _, anchor = target.partition("#")
            path = page.parent / (name or page.name)
            assert path.exists()
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.MULTILINE) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@each_page
def test_named_modules_exist(page):
    text = page.read_text("utf-8")
    paths = [f"/{path.relative_to(ROOT).with_suffix('').as_posix()}/" for path in ROOT.glob("[!.]*/**/*.py")]
    named = re.findall(r"`((?:cbmp|operators|stream)/[\w/.]*)`", text)
    named += [name.replace(".", "/") for name in re.findall(r"python -m (benchmarks[\w.]*\w)", text)]
    for row in re.findall(r"^\| .*", text.partition("## The paper, section by section")[2], re.MULTILINE)[2:]:
        named += re.findall(r"`(.+?)`", row.split("|")[2])
    assert [
        name for name in named if not any(f"/{name.removesuffix('.py').strip('/')}/" in path for path in paths)
    ] == []


def test_each_folder_and_each_public_name_is_described():
    folders = [
        f"{top}/{path.parent.name}"
        for top in ("cbmp", "operators", "stream")
        for path in ROOT.glob(f"{top}/*/__init__.py")
    ]
    architecture = PAGES["architecture.md"].read_text("utf-8")
    assert [name for name in folders if f"`{name}`" not in architecture] == []
    words = set(re.findall(r"\w+", "".join(page.read_text("utf-8") for page in PAGES.values())))
    assert {*cbmp.__all__, *operators.__all__, *stream.__all__} - words == set()


@pytest.mark.parametrize("script", fenced("sh", ""))
def test_commands_parse(script):
    for line in re.findall(r"(?:^|\| |&& )cbmp ([^|&\n]*)", script.replace("\\\n", " "), re.MULTILINE):
        words = shlex.split(line, comments=True)
        command, *_ = parser_for(words).parse_args(words)
        assert command.__name__ in words[:2]


@pytest.fixture
def media(clip, recording, tmp_path, monkeypatch):
    """The files that the manual names. They also stand in for devices."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(clip, "talk.mp4")
    shutil.copy(recording, "rain.flac")
    for name in ("photo.jpg", "leaf.png"):
        cv2.imwrite(name, scenes.landscape(size=(160, 90)))
    monkeypatch.setattr(stream, "camera", lambda: stream.source(clip))
    monkeypatch.setattr(stream, "microphone", lambda: stream.source(recording))
    monkeypatch.setattr(cbmp.Evolution, "finished", property(lambda evolution: bool(evolution.history)))


@pytest.mark.parametrize("program", fenced("python"))
def test_snippets_run(program, media):
    exec(program, {"rgb": scenes.landscape(size=(160, 90)), "samples": scenes.rain(2, 48000), "rate": 48000})


@pytest.mark.parametrize("text", fenced("toml"))
def test_style_files_load(text, media):
    Path("mine.toml").write_text(text, "utf-8")
    assert stream.load_style("mine.toml") != cbmp.Style.named("oil")
