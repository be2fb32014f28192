import codecs
import io
import sys

import pytest

from verify import InputError
from verify.data.text import read_text

POST = "西瓜数据集的信息熵\r\nEnt(D) = 0.998\n纹理的信息增益最大\r没有行尾"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "gbk"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
    ],
)
def test_an_edit_keeps_the_encoding_the_mark_and_the_line_ends(saved, mark, encoding):
    decoded = read_text(saved(mark + POST.encode(encoding)))
    assert decoded.text == POST
    edited = POST.replace("0.998", "0.997")
    assert decoded.encode(edited) == mark + edited.encode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding", "given"),
    [("Größe;Qualität\nüber;mäßig\n", "cp1252", None), ("色澤,根蒂\n", "big5", "big5")],
)
def test_code_pages(saved, text, encoding, given):
    decoded = read_text(saved(text.encode(encoding)), given)
    assert (decoded.text, decoded.encode(text)) == (text, text.encode(encoding))


def test_a_named_encoding_keeps_the_byte_order(saved):
    content = codecs.BOM_UTF16_BE + POST.encode("utf-16-be")
    decoded = read_text(saved(content), "utf-16")
    assert (decoded.text, decoded.encode(POST)) == (POST, content)


def test_plain_ascii_takes_any_edit(saved):
    assert read_text(saved("a = 1\n")).encode("a ≈ 1\n") == "a ≈ 1\n".encode()


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_little_chinese_far_into_a_file(saved, encoding):
    text = "sunny,hot,high,no\n" * 15_000 + "青绿,蜷缩,浊响,是\n"
    assert read_text(saved(text.encode(encoding))).text == text


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(POST.encode("gbk"))))
    assert read_text("-").text == POST


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), None, "not a text file"),
        (b"a\0b", "utf-8", "zero bytes"),
        ("a\nb\n是".encode("gbk"), "utf-8", "line 3: this is not utf-8"),
        (b"a", "klingon", "unknown encoding"),
        (b"a", "hex", "unknown encoding"),
    ],
)
def test_refusals(saved, content, encoding, message):
    with pytest.raises(InputError, match=message):
        read_text(saved(content), encoding)


def test_a_character_that_the_encoding_lacks(saved):
    with pytest.raises(InputError, match="'≈' cannot be saved in cp1252"):
        read_text(saved(b"a"), "cp1252").encode("≈")


def test_a_folder(tmp_path):
    with pytest.raises(InputError, match="cannot read"):
        read_text(tmp_path)
