"""What msgfmt does not check in the translations: mnemonics and markup."""
import gettext
import re
import subprocess
from xml.etree import ElementTree

import pytest
from product import ROOT

HAS_MNEMONIC = re.compile(r"(?=[A-Z_])[^_]*_[^\W_][^_.]*(\.npy…)?")


@pytest.fixture(scope="module", params=["en", "de", "ru"])
def translate(request, tmp_path_factory):
    if request.param == "en":
        return str
    compiled = tmp_path_factory.mktemp("po") / "mo"
    subprocess.run(["msgfmt", "-o", compiled, ROOT / "po" / f"{request.param}.po"], check=True)
    with compiled.open("rb") as file:
        return gettext.GNUTranslations(file).gettext


def labels_of(element):
    return {node.text for node in element.iter() if node.get("translatable")}


def groups_of_labels():
    """Labels that are seen together: those of a menu, of a template, or of one C function."""
    for path in ROOT.glob("ui/**/*.ui"):
        for element in ElementTree.parse(path).getroot():
            yield path.name, labels_of(element)
    for path in ROOT.glob("src/app/**/*.c"):
        for function in path.read_text().split("\n}\n"):
            yield path.name, set(re.findall(r'\b_ \("([^"]*)"\)', function))


def mnemonic(label):
    assert label.count("_") == 1, label
    return label[label.index("_") + 1].lower()


def test_labels_that_are_seen_together_have_different_mnemonics(translate):
    count = 0
    for name, group in groups_of_labels():
        labels = {translate(label) for label in group if HAS_MNEMONIC.fullmatch(label)}
        assert len({mnemonic(label) for label in labels}) == len(labels), (name, labels)
        count += len(labels)
    assert count > 30


def test_markup_is_kept(translate):
    marked = {label for _, group in groups_of_labels() for label in group if "</" in label}
    assert marked
    for label in marked:
        assert re.findall("<.*?>", translate(label)) == re.findall("<.*?>", label)
