"""What PortAudio does on Windows, which is not at hand."""

from types import SimpleNamespace

from stream.media import portaudio


def test_devices_that_cannot_block_are_not_offered(monkeypatch):
    systems = [{"name": "MME"}, {"name": "Windows WASAPI"}, {"name": "Windows WDM-KS"}]
    names = "Headset", "Headset", "Headset (wave)"
    devices = [{"name": name, "hostapi": number, "max_input_channels": 1} for number, name in enumerate(names)]
    library = SimpleNamespace(query_hostapis=lambda: systems, query_devices=lambda: devices)
    monkeypatch.setattr(portaudio, "_library", lambda: library)
    assert portaudio.device_names("input") == ["Headset"]
