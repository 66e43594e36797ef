import base64
import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from huggingface_hub import try_to_load_from_cache
from PIL import Image, ImageDraw
from proposals import idea

from holdsup import audit_package, discover
from holdsup.core.errors import HoldsupError
from holdsup.core.study.loading import load_table
from holdsup.core.study.splits import split
from holdsup.core.study.structure.finding import Declared, find_structure
from holdsup.core.study.table import Column, Kind, Sample, Table
from holdsup.discovery.images.columns import Viewing
from holdsup.discovery.images.embedding import Embedder
from holdsup.discovery.images.gallery import Picture, find_pictures
from holdsup.discovery.images.measures import MEASURES, measure
from holdsup.discovery.images.probes import learnt_features

ROWS = 120
#: Looked up now, before each test is given a cache folder of its own.
WEIGHTS = try_to_load_from_cache("timm/resnet18.a1_in1k", "model.safetensors")


def disc(rng, radius, green=120):
    mottle = Image.fromarray(rng.integers(0, 40, (8, 8), "u1")).resize((48, 48))
    image = Image.fromarray((np.asarray(mottle)[..., None] + (60, green, 60)).astype("u1"))
    x, y = rng.uniform(20, 28, 2)
    ImageDraw.Draw(image).ellipse((x - radius, y - radius, x + radius, y + radius), (220, 40, 40))
    return image


@pytest.fixture
def survey(tmp_path):
    """Caps are larger further north."""
    rng = np.random.default_rng(0)
    north = rng.uniform(size=ROWS)
    for row in range(ROWS):
        disc(rng, 5 + 6 * north[row] + rng.uniform(0, 3), rng.integers(90, 200)).save(tmp_path / f"{row}.png")
    photos = [f"{row}.png" for row in range(ROWS)]
    frame = pd.DataFrame({"latitude": north, "wind": rng.normal(size=ROWS), "photo": photos})
    frame.to_csv(tmp_path / "survey.csv", index=False)
    return tmp_path / "survey.csv"


def viewed(survey):
    table = load_table(survey).table
    viewing = Viewing(table, "photo", find_pictures(table["photo"], survey.parent), lambda _: None)
    viewing.measure()
    return viewing


def dealt(table, group=None):
    return split(table, find_structure(table, Declared(group)))


def test_a_finding_rests_on_the_pictures_and_is_audited_without_them(survey, tmp_path):
    (tmp_path / "3.png").unlink()
    (tmp_path / "4.png").write_bytes((tmp_path / "4.png").read_bytes()[:200])
    run = discover(survey, tmp_path / "out", images="photo", iterations=10)
    best = next(claim for claim in run.claims if claim["id"] == run.discoveries[0].id)
    assert (best["x"], best["y"], best["visual"]) == (["latitude"], ["photo"], ["subject size in photo"])
    assert best["sign"] == 1
    assert "missing: 1, such as '3.png'" in run.warnings[0]
    assert "unknown format: 1, such as '4.png'" in run.warnings[1]
    page = (run.folder / "report.html").read_text()
    assert "From the pictures: subject size in photo" in page
    assert page.count("data:image/jpeg") >= 10
    assert discover(survey, run.folder, resume=True).claims == run.claims
    for picture in tmp_path.glob("*.png"):
        picture.unlink()
    assert audit_package(run.folder).passes()
    claims = run.folder / "claims.json"
    claims.write_text(claims.read_text().replace('"subject size in photo"', '"wind"'))
    assert not audit_package(run.folder).passes()


def test_a_column_without_pictures_is_an_error(survey, tmp_path):
    with pytest.raises(HoldsupError, match="holds numbers"):
        discover(survey, tmp_path / "out", images="wind")
    (tmp_path / "away").mkdir()
    with pytest.raises(HoldsupError, match="no image in the column 'photo' can be read"):
        discover(shutil.copy(survey, tmp_path / "away"), tmp_path / "out", images="photo")


def test_pictures_do_not_change_the_seal(survey):
    plain, seen = dealt(load_table(survey).table), dealt(viewed(survey).table)
    assert plain.fingerprint == seen.fingerprint
    assert (plain.is_sealed == seen.is_sealed).mean() > 0.95


@pytest.mark.parametrize("group", [None, "site"])
def test_near_duplicates_stay_on_one_side(survey, tmp_path, group):
    pd.read_csv(survey).assign(site=[f"s{row // 2}" for row in range(ROWS)]).to_csv(survey, index=False)
    for row in range(30):
        copy = Image.open(tmp_path / f"{row}.png").resize((70, 70)).point(lambda value: value * 0.9)
        copy.save(tmp_path / f"{row + 60}.png", "JPEG", quality=80)
    viewing = viewed(survey)
    assert "or nearly: 30." in viewing.warnings[0]
    sealed = dealt(viewing.table, group).is_sealed
    assert (sealed[:30] == sealed[60:90]).all()
    assert (sealed[::2] == sealed[1::2]).all() == bool(group)


def test_rotation_transparency_and_greys_are_read_as_a_viewer_shows_them(tmp_path):
    def read(image, **options):
        image.save(tmp_path / "a.png", **options)
        return np.asarray(Picture(tmp_path / "a.png", "").pixels(96))

    upright, exif = disc(np.random.default_rng(0), 9), Image.Exif()
    exif[0x0112] = 6
    assert (read(upright.rotate(90), exif=exif) == np.asarray(upright)).all()
    assert (read(Image.new("RGBA", (9, 9), (200, 0, 0, 0))) == 255).all()
    assert (read(Image.new("L", (9, 9), 70)) == 70).all()
    assert (read(Image.fromarray(np.full((9, 9), 32896, np.uint16))) == 128).all()


def test_subject_and_background_are_measured_apart():
    small, large = (
        dict(zip(MEASURES, measure(disc(np.random.default_rng(0), r)), strict=True)) for r in (6, 12)
    )
    assert large["subject size"] == pytest.approx(np.pi * 12.5**2 / 48**2, rel=0.1)
    assert large["background redness"] == pytest.approx(small["background redness"], abs=0.02)
    blank = dict(zip(MEASURES, measure(Image.new("RGB", (1, 1))), strict=True))
    assert np.isnan(blank["subject size"]) and blank["number of objects"] == 0


def test_probes_learn_from_training_rows_and_do_not_echo_them():
    rng = np.random.default_rng(0)
    embeddings, is_training = rng.normal(size=(900, 100)), np.arange(900) < 600
    shown, hidden = embeddings[:, 0] + rng.normal(size=900), rng.normal(size=900)
    table = Table((Column("shown", Kind.NUMBER, shown), Column("hidden", Kind.NUMBER, hidden)))
    features = learnt_features(embeddings, Sample(table).take(is_training), is_training)
    assert "look of high hidden" not in features
    assert np.corrcoef(features["look of high shown"][600:], shown[600:])[0, 1] > 0.5
    embeddings[600:] += 5
    again = learnt_features(embeddings, Sample(table).take(is_training), is_training)
    assert all(np.allclose(features[name][:600], again[name][:600]) for name in features)


def test_offline_no_model_is_downloaded(survey, tmp_path):
    with pytest.raises(HoldsupError, match="fetch it first"):
        discover(survey, tmp_path / "out", images="photo", image_model="nobody/nothing", offline=True)


@pytest.mark.skipif(not WEIGHTS, reason="needs `hf download timm/resnet18.a1_in1k model.safetensors`")
def test_the_pretrained_model_sees_the_size(survey):
    embedder = Embedder("timm/resnet18.a1_in1k", may_download=False)
    viewing = viewed(survey)
    splits = dealt(viewing.table)
    viewing.embed(embedder, splits)
    sealed = viewing.table.take(splits.is_sealed)
    assert np.corrcoef(sealed["look of high latitude in photo"].values, sealed["latitude"].values)[0, 1] > 0.4


def images_in(request):
    blocks = [block for block in request["messages"][0]["content"] if block["type"] == "image"]
    return [Image.open(io.BytesIO(base64.b64decode(block["source"]["data"]))) for block in blocks]


def asking_for(wanted, server):
    return [r for r in server.requests if wanted in r["output_config"]["format"]["schema"]["properties"]]


def scripted(request):
    """Grades the share of red in each picture, and proposes that it follows the latitude."""
    wanted = next(iter(request["output_config"]["format"]["schema"]["properties"]))
    shares = [(np.asarray(image)[..., 0] > 160).mean() for image in images_in(request)]
    answers = {
        "attributes": [{"name": "cap <b>", "aspect": "content", "lowest": "tiny", "highest": "huge"}],
        "pictures": [{"picture": n, "grades": [min(10, 30 * share)]} for n, share in enumerate(shares, 1)],
        "hypotheses": [idea("latitude", "graded cap <b> in photo", statement="Caps grow northwards")],
    }
    return {wanted: answers.get(wanted, [])}


def with_claude(survey, out, **options):
    options = {"images": "photo", "proposer": "claude", "iterations": 1, "allow_unconfined": True, **options}
    return discover(survey, survey.parent / out, **options)


def test_claude_grades_pictures_without_their_rows_and_only_once(survey, claude_server):
    Image.open(survey.with_name("0.png")).resize((2000, 2000)).save(survey.with_name("0.png"), "JPEG")
    claude_server.respond = scripted
    run = with_claude(survey, "first")
    assert run.discoveries[0].visual == ("graded cap <b> in photo",)
    assert "<b>" not in (run.folder / "report.html").read_text()
    grading = asking_for("pictures", claude_server)
    sent = [image for request in grading for image in images_in(request)]
    assert (len(grading), len(sent), max(image.width for image in sent)) == (10, ROWS, 384)
    told = json.dumps([*grading, *asking_for("attributes", claude_server)])
    assert "latitude" not in told and ".png" not in told
    assert len(images_in(asking_for("hypotheses", claude_server)[0])) == 4
    with_claude(survey, "second")
    assert asking_for("pictures", claude_server) == grading
    asked = len(claude_server.requests)
    assert with_claude(survey, "third", replay=run.folder, offline=True).claims == run.claims
    assert len(claude_server.requests) == asked


def test_grading_stops_at_its_share_of_the_ceiling_and_the_search_goes_on(survey, claude_server):
    claude_server.respond = lambda request: claude_server.says(
        scripted(request), usage={"input_tokens": 50000}
    )
    run = with_claude(survey, "out", max_cost=2.5)
    assert 0 < len(asking_for("pictures", claude_server)) < 10
    assert all(told in " ".join(run.warnings) for told in ("Grading ended early", "did not grade"))
    assert run.trials


def test_no_sample_rows_means_no_pictures(survey, claude_server):
    claude_server.respond = scripted
    with_claude(survey, "out", sample_rows=0)
    assert claude_server.requests and not any(map(images_in, claude_server.requests))
