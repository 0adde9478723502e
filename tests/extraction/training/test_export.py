import numpy as np
import onnxruntime
import pytest

from extraction.tagging.tagger import SHIPPED, Tagger

REPORT = "昨天夜间湛江市出现特大暴雨，导致3万户停电。"


@pytest.fixture(scope="module")
def export(tmp_path_factory):
    """Writes the shipped network again."""
    pytest.importorskip("torchcrf", reason="needs the `train` extra")
    from extraction.training.export import export
    from extraction.training.loading import load

    network = load(SHIPPED)
    return lambda **options: export(network, tmp_path_factory.mktemp("export") / "model.onnx", **options)


def test_fusing_changes_no_score(export, monkeypatch):
    fused = export()
    assert b"QAttention" in fused.read_bytes()
    monkeypatch.setattr("extraction.training.export.fuse", lambda graph, **_: None)
    for ours, plain in zip(Tagger(fused).run(REPORT), Tagger(export()).run(REPORT), strict=True):
        assert np.abs(ours - plain).mean() < 0.005 * np.abs(plain).mean()  # some processors round differently


def test_only_a_full_precision_model_is_offered_to_a_gpu(export, monkeypatch):
    exact, offered = export(int8=False), []
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    monkeypatch.setattr(onnxruntime.InferenceSession, "set_providers", lambda _, names: offered.append(names[0]))
    [small] = Tagger().tag([REPORT])
    assert offered == []
    [full] = Tagger(exact).tag([REPORT])
    assert offered == ["CUDAExecutionProvider"]
    assert full.spans == small.spans
