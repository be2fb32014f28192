"""Posts, and a way to run `verify check` on them."""

from pathlib import Path

from click.testing import CliRunner

from verify.cli import cli

POST = (Path(__file__).parents[2] / "docs" / "examples" / "post.md").read_text(encoding="utf-8")
CLEAN = "Entropy = -(9/14) log2(9/14) - (5/14) log2(5/14) = 0.940\n"
CHINESE = (
    "西瓜数据集有色泽、根蒂、敲声、纹理、脐部、触感六个属性，共 17 个样本。\n\n"
    "根结点的信息熵 Ent(D) = -(8/17)log2(8/17) - (9/17)log2(9/17) = 0.989\n\n"
    "于是 Gain(D,纹理) = 0.381，Gain(D,根蒂) = 0.143，Gain(D,敲声) = 0.114\n"
)


def save(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return name


def run(*arguments, **options):
    return CliRunner().invoke(cli, ["check", *arguments], catch_exceptions=False, **options)
